// The constants of the `liquid` model as a scene gives them, and how a liquid starts.
#pragma once

#include "sim/liquid/law.hpp"
#include "sim/walls/wall_set.hpp"

namespace tumble {

struct LiquidPreset {
    double density;
    double viscosity;
    double tension;
    glm::dvec3 colour; ///< sRGB, through `clarity` metres of it.
    double clarity;
};

LiquidPreset preset_of(const Material& material);

/// By material. `radius` is half the spacing.
std::vector<Fluid> fluids_of(const Scene& scene, double radius);
LiquidLaw make_liquid_law(const Scene& scene, double radius);

/// Gives each particle the pressure of the column above it, if that column stands on something.
void start_hydrostatic(const Scene& scene, const WallSet& walls, Particles& particles);

} // namespace tumble
