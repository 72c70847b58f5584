// The state of the particles, and the fixed-point coordinates that it is kept in.
#pragma once

#include "sim/portable.hpp"

#include <compare>
#include <vector>

namespace tumble {

/// The domain spans [-half_span, half_span] on each axis, so any difference fits 32 bits exactly.
constexpr int32_t half_span = 1 << 30;

constexpr uint32_t max_id = ~0U - 1;

struct alignas(16) Place {
    glm::ivec3 point; ///< Fixed point; see `Coordinates`.
    uint32_t kind;    ///< Index into the table of kinds.
};

struct alignas(16) Motion {
    glm::vec3 velocity; ///< m/s
    uint32_t id;        ///< Never changes and is never reused.
};

/// What the physics needs to know of a class of equal spheres.
struct alignas(16) Kind {
    float radius;       ///< m
    float inverse_mass; ///< 1/kg
    uint32_t material = 0;
    uint32_t frozen = 0; ///< 1 if it never moves.
    auto operator<=>(const Kind&) const = default;
};

/// Converts between metres and fixed point.
struct Coordinates {
    glm::dvec3 centre; ///< m
    glm::dvec3 unit;   ///< m per fixed-point step

    static Coordinates spanning(glm::dvec3 min, glm::dvec3 max) {
        return {(min + max) / 2.0, (max - min) / (2.0 * half_span)};
    }
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec3 extent() const { return unit * (2.0 * half_span); }
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec3 to_metres(glm::ivec3 point) const {
        return centre + glm::dvec3(point) * unit;
    }
    [[nodiscard]] glm::ivec3 to_fixed(glm::dvec3 metres) const {
        return glm::roundEven((metres - centre) / unit);
    }
};

/// The way from one centre to another.
struct Apart {
    static constexpr float coincident = 1e-30F; ///< m²; centres nearer than this are one point.
    glm::vec3 direction;
    float distance;

    /// Two at one point get any direction, so long as each gets the other's opposite. `own` and
    /// `other` are numbers that tell them apart.
    static TUMBLE_PORTABLE Apart of(glm::vec3 offset, float square, uint32_t own, uint32_t other) {
        if (square < coincident) {
            offset = random_vector(own ^ other, 0) * (own < other ? 1.0F : -1.0F);
            return {offset * inverse_sqrt(glm::dot(offset, offset)), 0};
        }
        return of_distinct(offset, square);
    }
    /// An offset that `of_distinct` can take, for a loop that must not branch.
    static glm::vec3 made_distinct(glm::vec3 offset, bool is_zero, uint32_t own, uint32_t other) {
        return is_zero ? 1e-15F * of(offset, 0, own, other).direction : offset;
    }

    static TUMBLE_PORTABLE Apart of_distinct(glm::vec3 offset, float square) {
        const float inverse = inverse_sqrt(square);
        return {offset * inverse, square * inverse};
    }
};

/// How a particle was changing at the end of its last step. Each model gives the meaning.
struct alignas(16) Rates {
    glm::vec4 first{0};
    glm::vec4 second{0};
};

/// How far a contact's springs are stretched, in metres.
struct History {
    glm::vec3 sliding{0};
    glm::vec3 rolling{0};
};

struct SavedContact {
    uint32_t own;   ///< A slot.
    uint32_t other; ///< A slot, or a piece of a wall.
    History history;
};

/// What a model keeps for each particle beside its place and motion.
enum class Extras {
    none,
    spin,  ///< In x, y and z.
    liquid ///< Its strain in w. The rest is the way into the liquid, which each step finds anew.
};

/// The particles on the host, in slot order. That order is part of the state: forces add up in it.
struct Particles {
    std::vector<Place> places;
    std::vector<Motion> motions;
    std::vector<Kind> kinds;
    uint32_t next_id = 0; ///< Above every id that there is or has been.
    Extras extras_are = Extras::none;
    std::vector<glm::vec4> extras{};

    // What steps remember. New particles have none of it. Contacts are in the order of their slots.
    std::vector<Rates> rates{};
    std::vector<SavedContact> contacts{};
    std::vector<SavedContact> wall_contacts{};

    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(places.size()); }
    [[nodiscard]] bool has_extras() const { return extras_are != Extras::none; }
    [[nodiscard]] glm::vec3 spin(uint32_t slot) const {
        return extras_are == Extras::spin ? extras[slot] : glm::vec3(0);
    }
};

/// Where a particle began, from 0 to 255 across its region. Kept by id, and only for display.
using Origin = glm::u8vec4;

} // namespace tumble
