// Emitters: at the end of each frame, each puts what its rate has come to on sites that are free.
#pragma once

#include "sim/scene/fill.hpp"

namespace tumble {

struct EmitterState {
    double owed = 0;    ///< kg or particles, as the rate is. It grows while the emitter is blocked.
    double made = 0;    ///< Particles so far.
    double waiting = 0; ///< Particles that were due but found no room.
};

struct EmitterPlan {
    double radius = 0; ///< That the lattice is for.
    Sizes sizes;
    std::vector<Kind> kinds; ///< By class of size.
};

/// Throws `ParameterError` if an emitter has no room.
std::vector<EmitterPlan> plan_emitters(const Scene& scene, const WallSet& walls);

/// What an emitter needs to know of the run, at the end of a frame.
struct EmitterSetting {
    const Scene& scene;
    const WallSet& walls;
    const std::vector<WallState>& wall_states;
    uint32_t frame; ///< That has just ended.
    Body ball;
    /// For each site, whether a particle is in its way.
    std::function<std::vector<std::uint8_t>(const Lattice&)> covered;
};

/// `kinds` are the places of the plan's kinds in the table, which `particles` need not hold.
void emit(const EmitterSetting& setting, size_t position, const EmitterPlan& plan,
          std::span<const uint32_t> kinds, EmitterState& state, Particles& particles);

} // namespace tumble
