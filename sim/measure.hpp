// Whole-state summaries on the host, all taken in id order so that slot order cannot affect them.
#pragma once

#include "sim/particles.hpp"

#include <string>

namespace tumble {

struct Measurements {
    double kinetic_energy = 0;    ///< J
    double rotational_energy = 0; ///< J
    double max_speed = 0;         ///< m/s
    glm::dvec3 mean_position{0};  ///< m
    glm::dvec3 spread{0};         ///< m; the standard deviation of the positions.
    double mass = 0;              ///< kg
};

/// The slots, by rising id.
std::vector<uint32_t> id_order(const Particles& particles);

/// The same particles, reordered by id, without what steps remember.
Particles in_id_order(const Particles& particles);

Measurements measure(const Particles& particles, const Coordinates& coordinates);

/// Sixteen hex digits that change with any bit of any id, position, velocity or radius.
std::string state_hash(const Particles& particles);

} // namespace tumble
