#include "sim/scene/emitter.hpp"

#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

constexpr double max_sites = 1 << 24;

/// The sites drift with the velocity, so that each frame's particles follow on from the last's.
Lattice drifted(const Room& room, Lattice lattice, glm::dvec3 distance) {
    const glm::dvec3 low = room.bounds().min + lattice.radius;
    const glm::dvec3 high = room.bounds().max - lattice.radius;
    for (int axis = 0; axis < 3; ++axis) {
        if (distance[axis] != 0 && lattice.shape[axis] > 1) {
            lattice.first[axis] =
                low[axis] +
                glm::mod(lattice.first[axis] - low[axis] + distance[axis], lattice.pitch);
            lattice.shape[axis] =
                static_cast<uint32_t>((high[axis] - lattice.first[axis]) / lattice.pitch + 1);
        }
    }
    return lattice;
}

/// For each site, whether a particle or the ball is in its way.
std::vector<std::uint8_t> covered_sites(const EmitterSetting& setting, const Lattice& lattice) {
    std::vector<std::uint8_t> covered = setting.covered(lattice);
    if (setting.ball.radius > 0) {
        lattice.visit_covered(setting.ball.centre, setting.ball.radius,
                              [&](uint64_t it) { covered[it] = 1; });
    }
    return covered;
}

} // namespace

std::vector<EmitterPlan> plan_emitters(const Scene& scene, const WallSet& walls) {
    std::vector<EmitterPlan> plans;
    for (const Emitter& emitter : scene.emitters) {
        const std::string key = std::format("emitter.{}", plans.size());
        EmitterPlan& plan = plans.emplace_back();
        plan.radius = largest_radius(emitter).value();
        plan.sizes = Sizes::of(emitter, plan.radius);
        check_sizes(scene.domain, plan.sizes, key + ".radius");
        plan.kinds = kinds_of(scene, emitter, key, plan.sizes, false);
        const Room room(scene, emitter, key, walls, starting_walls(scene),
                        static_cast<uint32_t>(std::min(frame_at(scene, emitter.when.start), 4e9)));
        const Lattice lattice = room.lattice(plan.radius);
        if (lattice.size() > max_sites || room.count_sites(lattice, 1) == 0) {
            throw ParameterError(
                key + ".radius",
                std::format(
                    "the free part of the region must hold 1 to {:.0f} spheres of this size",
                    max_sites));
        }
    }
    return plans;
}

void emit(const EmitterSetting& setting, size_t position, const EmitterPlan& plan,
          std::span<const uint32_t> kinds, EmitterState& state, Particles& particles) {
    const Scene& scene = setting.scene;
    const Emitter& emitter = scene.emitters[position];
    const double most = static_cast<double>(emitter.count.value_or(max_id));
    if (!is_during(scene, emitter.when, setting.frame) || state.made >= most) {
        return;
    }
    const std::optional<double> rate = emitter.mass_rate ? emitter.mass_rate : emitter.count_rate;
    state.owed += rate.value_or(0) * scene.simulation.frame_time;
    // Going by the running total, and not by each particle's own mass, keeps the sizes unbiased.
    const auto is_due = [&] {
        return state.made < most &&
               (!rate || state.owed > 1e-6 * *rate * scene.simulation.frame_time);
    };
    if (!is_due()) {
        return;
    }
    const Room room(scene, emitter, "", setting.walls, setting.wall_states, setting.frame + 1);
    const Lattice lattice =
        drifted(room, room.lattice(plan.radius),
                emitter.velocity * ((setting.frame + 1.0) * scene.simulation.frame_time));
    const Coordinates coordinates = Coordinates::spanning(scene.domain.min, scene.domain.max);
    const double cost = !emitter.mass_rate
                            ? 1
                            : plan.sizes.mean_volume() / sphere_volume(plan.kinds[0].radius) /
                                  plan.kinds[0].inverse_mass;
    const auto add = [&](glm::uvec3 at) {
        if (particles.next_id > max_id) {
            throw RunError(
                std::format("the emitters have used up the ids, which end at {}", max_id));
        }
        const uint32_t id = particles.next_id++;
        const size_t size = plan.sizes.pick(size_share(scene, id));
        particles.places.push_back(
            {coordinates.to_fixed(room.position(lattice, at, plan.sizes.radii[size], id)),
             kinds[size]});
        particles.motions.push_back({emitter.velocity, id});
        particles.extras.emplace_back(emitter.spin, 0);
        state.owed -= !rate ? 0 : emitter.mass_rate ? 1.0 / plan.kinds[size].inverse_mass : 1;
        state.made += 1;
        return is_due();
    };
    const std::vector<std::uint8_t> covered = covered_sites(setting, lattice);
    room.draw_sites(
        lattice, setting.frame, rate ? state.owed / cost : most,
        [&](uint64_t site) { return covered[site] != 0; }, add);
    state.waiting =
        rate && is_due() ? std::min(std::ceil(state.owed / cost), most - state.made) : 0;
}

} // namespace tumble
