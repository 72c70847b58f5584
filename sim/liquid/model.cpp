// The constants of the `liquid` model, and how long its steps may be.
#include "sim/errors.hpp"
#include "sim/liquid/liquid.hpp"
#include "sim/models.hpp"

#include <format>

namespace tumble {
namespace {

using std::numbers::pi;

double smoothing_length(double radius) { return support_in_spacings * radius; }

/// Where gravity swamps it at the scale of a particle, surface tension only costs time.
double tension_of(const Scene& scene, const Material& material, double radius) {
    const double own = preset_of(material).tension;
    const double weight =
        density_of(scene, material) * glm::length(scene.simulation.gravity) * 4 * radius * radius;
    return material.surface_tension.value_or(weight < own ? own : 0);
}

double bulk_modulus(const Scene& scene, double radius) {
    double density = 0;
    double laplace = 0; // In a drop of ten spacings across.
    for (const Material& material : scene.materials) {
        density = std::max(density, density_of(scene, material));
        laplace = std::max(laplace, tension_of(scene, material, radius) / (5 * radius));
    }
    const double automatic =
        10 * std::max({expected_top_speed(scene), std::sqrt(laplace / density), 1e-4});
    return density * std::pow(scene.liquid.sound_speed.value_or(automatic), 2);
}

void check_kinds(std::span<const Kind> kinds) {
    const auto lightest = std::ranges::max_element(kinds, {}, &Kind::inverse_mass);
    for (const Kind& kind : kinds) {
        if (std::abs(kind.radius / kinds[0].radius - 1) > 1e-4) {
            throw ParameterError(
                "simulation.model",
                std::format(
                    "a liquid has one spacing throughout, not both {:.4g} and {:.4g} m; give "
                    "each fill and emitter that spacing",
                    2 * kinds[0].radius, 2 * kind.radius));
        }
        if (kind.frozen != 0) {
            throw ParameterError("simulation.model", "a liquid cannot be frozen; use a [[wall]]");
        }
        if (lightest->inverse_mass > 3.001 * kind.inverse_mass) {
            throw ParameterError(std::format("material.{}.density", kind.material),
                                 "one liquid can be at most three times as dense as another");
        }
    }
}

/// At `courant` smoothing lengths for sound.
double step_at(double courant, const Scene& scene, std::span<const Kind> kinds, double speed) {
    check_kinds(kinds);
    double step = INFINITY;
    for (const Kind& kind : kinds) {
        const double h = smoothing_length(kind.radius);
        const Fluid it = fluids_of(scene, kind.radius)[kind.material];
        // Each term is a rate that the fastest mode of that process has.
        const double sound_speed = std::sqrt(bulk_modulus(scene, kind.radius) / it.density);
        const double smoothing = 1 + std::max(scene.liquid.diffusion - 0.15, 0.0) * 4;
        const double rate = (sound_speed * smoothing + speed) / h +
                            (10 * it.viscosity + it.damping) / (it.density * h * h) +
                            std::sqrt(2 * pi * it.tension / (it.density * h * h * h));
        step = std::min(step, courant / rate);
    }
    return step;
}

/// A soft sound speed makes strides of over a tenth of a radius, which soon use up a thin margin.
Search search(double radius, double stride) {
    const double margin = std::clamp(14 * stride - 0.8 * radius, 0.6 * radius, 1.2 * radius);
    return {support_in_spacings, 2 * support_in_spacings - 1, static_cast<float>(margin), 2};
}

} // namespace

/// Round figures at 20 °C; the oil is olive oil.
LiquidPreset preset_of(const Material& material) {
    constexpr std::array<LiquidPreset, 3> presets{{{1000, 1e-3, 0.072, {0.42, 0.74, 0.88}, 0.25},
                                                   {915, 0.08, 0.032, {0.88, 0.76, 0.2}, 0.06},
                                                   {1420, 10, 0.055, {0.93, 0.58, 0.1}, 0.025}}};
    return presets.at(static_cast<size_t>(material.preset));
}

std::vector<Fluid> fluids_of(const Scene& scene, double radius) {
    const double modulus = bulk_modulus(scene, radius);
    std::vector<Fluid> fluids;
    for (const Material& it : scene.materials) {
        const double density = density_of(scene, it);
        const double tension = tension_of(scene, it, radius);
        // The curvature is not exact, which feeds ripples. Damping at their own speed stops that.
        const double impedance = scene.liquid.artificial_viscosity * std::sqrt(modulus * density) +
                                 1.6 * std::sqrt(tension * density / (2 * radius));
        const glm::vec4 values(density, it.viscosity.value_or(preset_of(it).viscosity), tension,
                               impedance * smoothing_length(radius));
        fluids.push_back({values.x, values.y, values.z, values.w});
    }
    return fluids;
}

LiquidLaw make_liquid_law(const Scene& scene, double radius) {
    const double h = smoothing_length(radius);
    const double modulus = bulk_modulus(scene, radius);
    const double sound_speed = std::sqrt(
        modulus / std::ranges::max(fluids_of(scene, radius), {}, &Fluid::density).density);
    LiquidLaw law{.spacing = static_cast<float>(2 * radius),
                  .inverse_support = static_cast<float>(0.5 / h),
                  .weight_scale = 1,
                  .slope_scale = 1,
                  .modulus = static_cast<float>(modulus),
                  .diffusion = static_cast<float>(scene.liquid.diffusion * h * sound_speed),
                  .quickness = static_cast<float>(sound_speed / h),
                  .held_gravity = scene.simulation.gravity};
    for (int axis = 0; axis < 3; ++axis) {
        law.held_gravity[axis] *= scene.domain.is_periodic(axis) ? 0.0F : 1.0F;
    }
    double weights = 0;
    double slopes = 0;
    for (int site = 0; site < 125; ++site) {
        const float distance =
            law.spacing * glm::length(glm::vec3(glm::ivec3(site % 5, site / 5 % 5, site / 25) - 2));
        weights += law.weight(law.nearness(distance));
        slopes += law.slope(law.nearness(distance)) * distance * distance / 3;
    }
    law.weight_scale = static_cast<float>(1 / weights);
    law.slope_scale = static_cast<float>(1 / slopes);
    return law;
}

ModelTraits liquid_traits() {
    return {[](const Scene& scene, std::span<const Kind> kinds, double speed) {
                return step_at(0.36, scene, kinds, speed);
            },
            [](const Scene& scene, std::span<const Kind> kinds, double speed) {
                return step_at(0.48, scene, kinds, speed);
            },
            search, Extras::liquid, 1200};
}

} // namespace tumble
