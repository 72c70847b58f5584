#include "sim/models.hpp"

#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

/// A pair must touch at one place only.
void check_periods(const Scene& scene, std::span<const Kind> kinds) {
    for (const Kind& kind : kinds) {
        const double shortest =
            4.0 * kind.radius * traits_of(scene).search(kind.radius, 0).pair_reach;
        for (int axis = 0; axis < 3; ++axis) {
            if (scene.domain.is_periodic(axis) &&
                scene.domain.max[axis] - scene.domain.min[axis] < shortest * (1 - 1e-6)) {
                throw ParameterError(
                    "domain.boundary",
                    std::format("the period along {} is too short: particles of this "
                                "size need {:.3g} m",
                                "xyz"[axis], shortest));
            }
        }
    }
}

} // namespace

ModelTraits traits_of(const Scene& scene) {
    constexpr std::array all{spheres_traits, grains_traits, liquid_traits};
    return all.at(static_cast<size_t>(scene.simulation.model))();
}

double automatic_step(const Scene& scene, std::span<const Kind> kinds, double known_speed) {
    const double tool_speed = scene.tool.mode == ToolMode::none ? 0 : 2 * scene.tool.speed;
    return traits_of(scene).automatic_step(
        scene, kinds, std::max({expected_top_speed(scene), tool_speed, known_speed}));
}

double longest_stable_step(const Scene& scene, std::span<const Kind> kinds) {
    return traits_of(scene).longest_step(scene, kinds, expected_top_speed(scene));
}

uint32_t choose_steps_per_frame(const Scene& scene, std::span<const Kind> kinds) {
    check_periods(scene, kinds);
    const SimulationSettings& settings = scene.simulation;
    const double longest = longest_stable_step(scene, kinds);
    const double wanted = settings.time_step.value_or(automatic_step(scene, kinds));
    const double steps = std::max(std::ceil(settings.frame_time / wanted * (1 - 1e-12)), 1.0);
    if (steps > max_steps_per_frame) {
        throw ParameterError(
            settings.time_step ? "simulation.time_step" : "simulation.frame_time",
            std::format("a frame would take {:.3g} steps of {:.3g} s; the limit is {}", steps,
                        wanted, max_steps_per_frame));
    }
    if (settings.frame_time / steps > longest) {
        throw ParameterError("simulation.time_step",
                             std::format("{} s is unstable with this stiffness and damping; use "
                                         "\"auto\", or at most {:.3g} s",
                                         wanted, 0.995 * longest));
    }
    return static_cast<uint32_t>(steps);
}

Search search_for(const Scene& scene, std::span<const Kind> kinds) {
    const double smallest = kinds.empty() ? glm::distance(scene.domain.min, scene.domain.max) / 100
                                          : std::ranges::min(kinds, {}, &Kind::radius).radius;
    const double step = std::min(scene.simulation.time_step.value_or(automatic_step(scene, kinds)),
                                 scene.simulation.frame_time);
    return traits_of(scene).search(smallest, step * expected_top_speed(scene));
}

} // namespace tumble
