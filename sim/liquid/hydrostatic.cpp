#include "sim/liquid/liquid.hpp"

#include <tbb/parallel_sort.h>

namespace tumble {
namespace {

struct InColumn {
    int64_t u;
    int64_t v;
    double depth; ///< m along gravity.
    uint32_t slot;
    auto operator<=>(const InColumn&) const = default;
};

bool stands(const WallSet& walls, std::span<const Pose> poses, glm::dvec3 foot, double spacing) {
    std::array<char, 1> near{};
    for (size_t i = 0; i < walls.size(); ++i) {
        if (poses[i].present) {
            walls[i]->mark_near({poses[i].to_own(foot), {spacing, 0, 0}, 1}, 0.55 * spacing, near);
        }
    }
    return near[0] != 0;
}

std::vector<Pose> starting_poses(const Scene& scene, const WallSet& walls) {
    const std::vector<WallState> states = starting_walls(scene);
    std::vector<Pose> poses(walls.size());
    for (size_t i = 0; i < walls.size(); ++i) {
        poses[i] = walls.pose(scene, i, states[i], 0);
    }
    return poses;
}

} // namespace

void start_hydrostatic(const Scene& scene, const WallSet& walls, Particles& particles) {
    if (particles.size() == 0) {
        return;
    }
    const Coordinates coordinates = Coordinates::spanning(scene.domain.min, scene.domain.max);
    const LiquidLaw law = make_liquid_law(scene, particles.kinds[0].radius);
    const glm::vec3 size = glm::abs(law.held_gravity);
    const int axis = size.z >= std::max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
    const double down = law.held_gravity[axis] < 0 ? -1 : 1;
    const double spacing = law.spacing;

    const glm::dvec3 first = coordinates.to_metres(particles.places[0].point);
    std::vector<InColumn> all(particles.size());
    for (uint32_t slot = 0; slot < particles.size(); ++slot) {
        const glm::dvec3 at = coordinates.to_metres(particles.places[slot].point);
        // Off the half, so that another lattice's sites do not fall either side of a boundary.
        const glm::dvec3 site = glm::floor((at - first) / spacing + 0.43);
        all[slot] = {std::llround(site[(axis + 1) % 3]), std::llround(site[(axis + 2) % 3]),
                     down * at[axis], slot};
    }
    tbb::parallel_sort(all);

    const std::vector<Pose> poses = starting_poses(scene, walls);
    const bool has_floor = scene.domain.boundary.at(2 * axis + (down > 0 ? 1 : 0)) == Face::wall;
    const double floor = down * (down > 0 ? scene.domain.max : scene.domain.min)[axis];
    for (size_t top = 0, end = 1; top < all.size(); top = end++) {
        while (end < all.size() && all[end].u == all[top].u && all[end].v == all[top].v &&
               all[end].depth - all[end - 1].depth < 2.1 * spacing) {
            ++end;
        }
        glm::dvec3 foot = coordinates.to_metres(particles.places[all[end - 1].slot].point);
        foot[axis] += down * spacing;
        if (!(has_floor && down * foot[axis] > floor - 0.55 * spacing) &&
            !stands(walls, poses, foot, spacing)) {
            continue;
        }
        double above = 0;
        for (size_t i = top; i < end; ++i) {
            const double own = size[axis] /
                               (particles.kinds[particles.places[all[i].slot].kind].inverse_mass *
                                spacing * spacing) /
                               law.modulus;
            const double strain = above + own / 2;
            particles.extras[all[i].slot].w =
                static_cast<float>(strain / ((1 + strain) * (1 + strain)));
            above += own;
        }
    }
}

} // namespace tumble
