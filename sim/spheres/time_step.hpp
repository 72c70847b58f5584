// How long a step of the `spheres` model may be, and the constants that follow from it.
#pragma once

#include "sim/scene/scene.hpp"
#include "sim/spheres/law.hpp"

#include <span>

namespace tumble {

constexpr uint32_t max_steps_per_frame = 1'000'000;

/// The longest step at which a dense pile of these kinds stays stable, in seconds.
double longest_stable_step(const Scene& scene, std::span<const Kind> kinds);

/// What "auto" gives, allowing also for a sphere at `known_speed` m/s.
double automatic_step(const Scene& scene, std::span<const Kind> kinds, double known_speed = 0);

/// Throws `ParameterError` if the scene fixes a step that is too long, or needs too many.
uint32_t choose_steps_per_frame(const Scene& scene, std::span<const Kind> kinds);

SpheresLaw make_law(const Scene& scene, double time_step);

} // namespace tumble
