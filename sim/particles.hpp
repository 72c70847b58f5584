// The state of the particles, and the fixed-point coordinates that it is kept in.
#pragma once

#include "sim/portable.hpp"

#include <vector>

namespace tumble {

/// The domain spans [-half_span, half_span] on each axis, so any difference fits 32 bits exactly.
constexpr int32_t half_span = 1 << 30;

struct alignas(16) Place {
    glm::ivec3 point; ///< Fixed point; see `Coordinates`.
    uint32_t kind;    ///< Index into the table of kinds.
};

struct alignas(16) Motion {
    glm::vec3 velocity; ///< m/s
    uint32_t id;        ///< Never changes and is never reused.
};

/// What the physics needs to know of a class of equal spheres.
struct Kind {
    float radius;       ///< m
    float inverse_mass; ///< 1/kg
    bool operator==(const Kind&) const = default;
};

/// Converts between metres and fixed point.
struct Coordinates {
    glm::dvec3 centre; ///< m
    glm::dvec3 unit;   ///< m per fixed-point step

    static Coordinates spanning(glm::dvec3 min, glm::dvec3 max) {
        return {(min + max) / 2.0, (max - min) / (2.0 * half_span)};
    }
    [[nodiscard]] glm::dvec3 extent() const { return unit * (2.0 * half_span); }
    [[nodiscard]] glm::dvec3 to_metres(glm::ivec3 point) const {
        return centre + glm::dvec3(point) * unit;
    }
    [[nodiscard]] glm::ivec3 to_fixed(glm::dvec3 metres) const {
        return glm::roundEven((metres - centre) / unit);
    }
};

/// The particles on the host, in slot order. That order is part of the state: forces add up in it.
struct Particles {
    std::vector<Place> places;
    std::vector<Motion> motions;
    std::vector<Kind> kinds;

    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(places.size()); }
};

/// Where and as what a particle began. Kept by id, and only for display.
struct Origin {
    glm::u8vec3 position; ///< 0 to 255 across the region that it filled.
    std::uint8_t material;
};

} // namespace tumble
