// A box or a ball of space, with the tests that filling needs.
#pragma once

#include "sim/scene/scene.hpp"

#include <numbers>

namespace tumble {

struct Region {
    glm::dvec3 min; ///< The bounding box, in metres.
    glm::dvec3 max;
    bool round = false;

    static Region ball(glm::dvec3 centre, double radius) {
        return {centre - radius, centre + radius, true};
    }

    static Region of(const Fill& fill, const Domain& domain) {
        if (fill.sphere_centre && fill.sphere_radius) {
            return ball(*fill.sphere_centre, *fill.sphere_radius);
        }
        return {fill.box_min.value_or(domain.min), fill.box_max.value_or(domain.max)};
    }

    /// From the surface; negative inside.
    [[nodiscard]] double distance(glm::dvec3 point) const {
        const glm::dvec3 half = (max - min) / 2.0;
        const glm::dvec3 offset = glm::abs(point - (min + half));
        if (round) {
            return glm::length(offset) - half.x;
        }
        const glm::dvec3 beyond = offset - half;
        return glm::length(glm::max(beyond, 0.0)) +
               std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
    }

    [[nodiscard]] bool bounds_overlap(const Region& other) const {
        return glm::all(glm::lessThan(min, other.max)) && glm::all(glm::lessThan(other.min, max));
    }
};

inline double sphere_volume(double radius) {
    return 4.0 / 3.0 * std::numbers::pi * radius * radius * radius;
}

} // namespace tumble
