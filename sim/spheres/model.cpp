// How long a step of the `spheres` model may be, and the constants that follow from it.
#include "sim/models.hpp"
#include "sim/spheres/law.hpp"

namespace tumble {
namespace {

/// Semi-implicit Euler is stable on x'' = -k x - c x' while k dt² + 2 c dt < 4.
double stability_limit(double k, double c) { return 4 / (c + std::sqrt(c * c + 4 * k)); }

double longest_step(const Scene& scene, std::span<const Kind> kinds, double /*speed*/) {
    const SpheresLaw law = make_law(scene, 0);
    double longest = INFINITY;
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

double automatic(const Scene& scene, std::span<const Kind> kinds, double speed) {
    double step = 0.75 * longest_step(scene, kinds, speed);
    // However soft the spheres are, a fast one must not skip through another, or through a wall,
    // which may be coming the other way.
    for (const Kind& kind : kinds) {
        step = std::min(step, (scene.walls.empty() ? 0.75 : 0.4) * kind.radius / speed);
    }
    return step;
}

Search search(double radius, double stride) {
    return {.margin = static_cast<float>(std::clamp(4 * stride, 0.4 * radius, 1.2 * radius))};
}

} // namespace

ModelTraits spheres_traits() { return {automatic, longest_step, search, Extras::none, 500}; }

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
