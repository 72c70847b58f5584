// What the rest of the program needs to know of each model, and the time step that follows.
#pragma once

#include "sim/particles.hpp"
#include "sim/scene/scene.hpp"

#include <span>

namespace tumble {

constexpr uint32_t max_steps_per_frame = 1'000'000;

/// How a model finds neighbours. It holds for a whole run, because slot order follows from it.
struct Search {
    float pair_reach = 1; ///< Over the sum of two radii.
    float wall_reach = 1; ///< Over a radius.
    float margin = 0;     ///< m that a list looks beyond that.
    float cells_per_reach = 1;
};

struct ModelTraits {
    /// What "auto" gives for particles of up to `speed` m/s, in seconds.
    double (*automatic_step)(const Scene&, std::span<const Kind>, double speed);
    /// Throws `ParameterError` for settings that no step could follow.
    double (*longest_step)(const Scene&, std::span<const Kind>, double speed);
    /// `stride` is the furthest that a particle is expected to go in a step.
    Search (*search)(double smallest_radius, double stride);
    Extras extras;
    uint64_t bytes_per_particle; ///< On the device, with neighbour lists, in a dense pile.
};

ModelTraits spheres_traits();
ModelTraits grains_traits();
ModelTraits liquid_traits();

ModelTraits traits_of(const Scene& scene);

/// What "auto" gives, allowing also for a particle at `known_speed` m/s.
double automatic_step(const Scene& scene, std::span<const Kind> kinds, double known_speed = 0);

/// The longest step at which a dense pile of these kinds stays stable, in seconds.
double longest_stable_step(const Scene& scene, std::span<const Kind> kinds);

/// Throws `ParameterError` if the scene fixes a step that is too long, or needs too many.
uint32_t choose_steps_per_frame(const Scene& scene, std::span<const Kind> kinds);

Search search_for(const Scene& scene, std::span<const Kind> kinds);

} // namespace tumble
