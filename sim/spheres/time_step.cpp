#include "sim/spheres/time_step.hpp"

#include "sim/errors.hpp"

#include <format>
#include <limits>

namespace tumble {
namespace {

/// Semi-implicit Euler is stable on x'' = -k x - c x' while k dt² + 2 c dt < 4.
double stability_limit(double k, double c) { return 4 / (c + std::sqrt(c * c + 4 * k)); }

} // namespace

double automatic_step(const Scene& scene, std::span<const Kind> kinds, double known_speed) {
    double step = 0.75 * longest_stable_step(scene, kinds);
    // However soft the spheres are, a fast one must not skip through another.
    const double tool_speed = scene.tool.mode == ToolMode::none ? 0 : 2 * scene.tool.speed;
    const double speed = std::max({expected_top_speed(scene), tool_speed, known_speed});
    for (const Kind& kind : kinds) {
        step = std::min(step, 0.75 * kind.radius / speed);
    }
    return step;
}

double longest_stable_step(const Scene& scene, std::span<const Kind> kinds) {
    const SpheresLaw law = make_law(scene, 0);
    double longest = std::numeric_limits<double>::infinity();
    for (const Kind& own : kinds) {
        for (const Kind& other : kinds) {
            // The factors are the largest eigenvalues of a dense packing's contact network, for
            // its shortest compression waves and its shortest shear waves.
            const Contact it = contact_between(law, own, other);
            longest = std::min(
                {longest, stability_limit(7.0 * it.spring, 14.0 * it.dashpot + 7.0 * it.shear),
                 stability_limit(4.0 * it.spring, 14.0 * it.dashpot + 12.0 * it.shear)});
        }
    }
    return longest;
}

uint32_t choose_steps_per_frame(const Scene& scene, std::span<const Kind> kinds) {
    const SimulationSettings& settings = scene.simulation;
    const double wanted = settings.time_step.value_or(automatic_step(scene, kinds));
    const double steps = std::max(std::ceil(settings.frame_time / wanted * (1 - 1e-12)), 1.0);
    if (steps > max_steps_per_frame) {
        throw ParameterError(
            settings.time_step ? "simulation.time_step" : "simulation.frame_time",
            std::format("a frame would take {:.3g} steps of {:.3g} s; the limit is {}", steps,
                        wanted, max_steps_per_frame));
    }
    const double longest = longest_stable_step(scene, kinds);
    if (settings.frame_time / steps > longest) {
        throw ParameterError("simulation.time_step",
                             std::format("{} s is unstable with this stiffness and damping; use "
                                         "\"auto\", or at most {:.3g} s",
                                         wanted, 0.995 * longest));
    }
    return static_cast<uint32_t>(steps);
}

SpheresLaw make_law(const Scene& scene, double time_step) {
    const SpheresSettings& it = scene.spheres;
    return {.stiffness = static_cast<float>(it.stiffness),
            .damping = static_cast<float>(it.damping),
            .shear = static_cast<float>(it.shear),
            .attraction = static_cast<float>(it.attraction),
            .wall_restitution = static_cast<float>(it.wall_restitution),
            .drag_factor = static_cast<float>(std::exp(-it.drag * time_step)),
            .time_step = static_cast<float>(time_step),
            .gravity = scene.simulation.gravity};
}

} // namespace tumble
