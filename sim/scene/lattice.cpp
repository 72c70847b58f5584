#include "sim/scene/lattice.hpp"

#include "sim/errors.hpp"

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

namespace tumble {
namespace {

/// Lets a lattice that fits exactly survive rounding.
constexpr double slack = 1e-9;

Region posed_bounds(const Region& own, const Pose& pose) {
    Bounds box;
    for (int corner = 0; corner < 8; ++corner) {
        box.add(pose.to_world(Bounds{own.min, own.max}.corner(corner)));
    }
    return {box.min, box.max};
}

SiteRow in_own(const Pose& pose, const SiteRow& row) {
    return {pose.to_own(row.first), row.step * pose.turn, row.count};
}

} // namespace

Room::Room(const Scene& scene, const Source& source, const std::string& key, const WallSet& walls,
           const std::vector<WallState>& states, uint32_t frame, std::span<const Region> taken)
    : region_(Region::of(source, scene.domain)), domain_{scene.domain.min, scene.domain.max},
      jitter_(source.jitter), model_(scene.simulation.model), may_overlap_(model_ != Model::grains),
      seed_(static_cast<uint32_t>(scene.simulation.seed)) {
    bounds_ = region_.bounds_within(domain_);
    if (form_of(source) == Form::file) {
        const auto mesh = std::make_shared<Surface>(Surface::of(source, Caps::both, scene.domain));
        if (!mesh->is_closed()) {
            throw ParameterError(key + ".file",
                                 "a mesh to be filled must be closed; make an open one "
                                 "a [[wall]], and name that in `inside`");
        }
        add_wall(mesh, {.pivot = source.offset}, true);
    }
    const size_t named =
        source.inside.empty() ? walls.size() : find_wall(scene, source.inside, key + ".inside");
    for (size_t i = 0; i < walls.size(); ++i) {
        if (const Pose pose = walls.pose(scene, i, states[i], frame); pose.present || i == named) {
            add_wall(walls[i], pose, i == named && !walls[i]->is_plane());
        }
    }
    std::ranges::copy_if(taken, std::back_inserter(obstacles_),
                         [&](const Region& it) { return it.bounds_overlap(bounds_); });
}

void Room::add_wall(std::shared_ptr<const Surface> surface, const Pose& pose, bool holds) {
    const Region box = posed_bounds(surface->region(), pose);
    if (!holds && surface->is_closed() && !surface->is_plane()) {
        // A closed wall is a solid, unless the region lies in it.
        const glm::dvec3 spare = 0.01 * (box.max - box.min);
        std::array<char, 1> inside{};
        surface->mark_side(in_own(pose, {bounds_.middle(), {spare.x, 0, 0}, 1}), true, inside);
        holds = inside[0] != 0 && glm::all(glm::greaterThanEqual(bounds_.min, box.min - spare)) &&
                glm::all(glm::lessThanEqual(bounds_.max, box.max + spare));
    }
    if (holds) {
        bounds_ = bounds_.bounds_within(box);
    }
    const Keep keep = holds ? Keep::inside : surface->is_closed() ? Keep::outside : Keep::clear;
    barriers_.push_back({std::move(surface), pose, keep});
}

bool Room::is_plain() const {
    return region_.form == Form::box && obstacles_.empty() && barriers_.empty();
}

Lattice Room::lattice(double radius) const {
    const double pitch = 2 * radius * (may_overlap_ ? 1 : 1 + jitter_);
    const glm::dvec3 span = bounds_.max - bounds_.min - 2 * radius;
    const glm::dvec3 gaps = glm::clamp(glm::floor(span / pitch + slack), -1.0, 1e9);
    // A liquid stands on the bottom of its box.
    const glm::dvec3 shift = region_.form != Form::box || !may_overlap_
                                 ? glm::dvec3(0.5)
                                 : glm::dvec3(0.5, 0.5, 0) * (model_ == Model::liquid ? 1.0 : 0.0);
    return {bounds_.min + radius + (span - gaps * pitch) * shift, gaps + 1.0, pitch, radius,
            jitter_ * radius};
}

void Room::mark_row(const Lattice& lattice, uint32_t y, uint32_t z,
                    std::vector<char>& taken) const {
    const double clearance =
        (may_overlap_ ? lattice.radius : lattice.clearance()) * (1 - 1e3 * slack);
    taken.assign(lattice.shape.x, 0);
    const SiteRow sites{lattice.site({0, y, z}), {lattice.pitch, 0, 0}, lattice.shape.x};
    if (region_.form != Form::box) {
        sites.mark_negative(0, sites.count, taken,
                            [&](glm::dvec3 site) { return -region_.distance(site) - clearance; });
    }
    for (const Region& obstacle : obstacles_) {
        sites.mark_negative(0, sites.count, taken,
                            [&](glm::dvec3 site) { return obstacle.distance(site) - clearance; });
    }
    for (const auto& [surface, pose, keep] : barriers_) {
        const SiteRow row = in_own(pose, sites);
        if (keep != Keep::clear) {
            surface->mark_side(row, keep == Keep::outside, taken);
        }
        surface->mark_near(row, clearance, taken);
    }
}

uint64_t Room::visit_sites(const Lattice& lattice, uint64_t limit,
                           const std::function<void(glm::uvec3)>& visit) const {
    // A count that leaves room over fills a box of soft spheres from one side, and all else from
    // below.
    const int slow = model_ == Model::spheres && barriers_.empty() ? 1 : 2;
    const int middle = 3 - slow;
    std::vector<std::vector<char>> rows(lattice.shape.x > 0 ? lattice.shape[middle] : 0);
    uint64_t found = 0;
    for (uint32_t layer = 0; layer < lattice.shape[slow] && found < limit && !rows.empty();
         ++layer) {
        const auto start_of = [&](size_t row) {
            glm::uvec3 at(0);
            at[slow] = layer;
            at[middle] = static_cast<uint32_t>(row);
            return at;
        };
        const size_t needed =
            is_plain() ? std::min<uint64_t>(rows.size() - 1, (limit - found) / lattice.shape.x) + 1
                       : rows.size();
        tbb::parallel_for(size_t{0}, needed, [&](size_t row) {
            mark_row(lattice, start_of(row).y, start_of(row).z, rows[row]);
        });
        for (size_t row = 0; row < needed; ++row) {
            if (!visit) {
                found = std::min<uint64_t>(found + std::ranges::count(rows[row], 0), limit);
                continue;
            }
            for (glm::uvec3 at = start_of(row); at.x < lattice.shape.x && found < limit; ++at.x) {
                if (rows[row][at.x] == 0) {
                    visit(at);
                    ++found;
                }
            }
        }
    }
    return found;
}

uint64_t Room::count_sites(const Lattice& lattice, uint64_t limit) const {
    return is_plain() ? static_cast<uint64_t>(std::min(lattice.size(), static_cast<double>(limit)))
                      : visit_sites(lattice, limit, {});
}

void Room::draw_sites(const Lattice& lattice, uint32_t occasion, double wanted,
                      const std::function<bool(uint64_t)>& is_covered,
                      const std::function<bool(glm::uvec3)>& take) const {
    using Lot = std::pair<uint32_t, glm::uvec3>;
    constexpr uint64_t lots = uint64_t{1} << 32U;
    const uint32_t salt = scramble(seed_ + scramble(occasion));
    const glm::uvec3 shape = lattice.shape;
    // Each round looks at a wider range of lots, and tests only the rows that hold one.
    const double share = std::min((2 * wanted + 64) / lattice.size(), 1.0);
    for (uint64_t low = 0, high = std::llround(share * lots); low < lots; low = high, high *= 16) {
        tbb::concurrent_vector<Lot> found;
        tbb::parallel_for(0U, shape.x > 0 ? shape.y * shape.z : 0, [&](uint32_t row) {
            const uint64_t first = uint64_t{row} * shape.x;
            std::vector<char> taken;
            std::vector<Lot> drawn;
            for (glm::uvec3 at(0, row % shape.y, row / shape.y); at.x < shape.x; ++at.x) {
                const uint32_t lot = scramble(salt + static_cast<uint32_t>(first + at.x));
                if (lot - low >= high - low || is_covered(first + at.x)) {
                    continue;
                }
                if (taken.empty()) {
                    mark_row(lattice, at.y, at.z, taken);
                }
                if (taken[at.x] == 0) {
                    drawn.emplace_back(lot, at);
                }
            }
            if (!drawn.empty()) {
                found.grow_by(drawn.begin(), drawn.end());
            }
        });
        tbb::parallel_sort(found, [](const Lot& a, const Lot& b) { return a.first < b.first; });
        if (!std::ranges::all_of(found, take, &Lot::second)) {
            return;
        }
    }
}

glm::dvec3 Room::position(const Lattice& lattice, glm::uvec3 at, double radius, uint32_t id) const {
    // A sphere that is smaller than its site has that much more room, in any direction.
    const double reach = lattice.jitter + (lattice.radius - radius) / std::numbers::sqrt3;
    const Region& limits = may_overlap_ ? domain_ : bounds_;
    return glm::clamp(lattice.site(at) + glm::dvec3(random_vector(seed_, id)) * reach,
                      limits.min + radius, glm::max(limits.max - radius, limits.min + radius));
}

} // namespace tumble
