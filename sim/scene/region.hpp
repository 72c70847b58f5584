// A solid part of space, with the tests that fills, sinks and gauges need.
#pragma once

#include "sim/scene/scene.hpp"

#include <numbers>

namespace tumble {

/// Some unit vector at right angles to this one.
TUMBLE_PORTABLE glm::dvec3 perpendicular(glm::dvec3 unit) {
    return glm::normalize(
        glm::cross(unit, fabs(unit.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
}

/// A straight line turned about an axis: the side of a cylinder or a cone or, with no length, a
/// disc.
struct Lathe {
    glm::dvec3 from{0};
    glm::dvec3 axis{0, 0, 1};
    double length = 0;
    double from_radius = 0;
    double to_radius = 0;

    /// The height along the axis, and the distance from it.
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec2 flattened(glm::dvec3 point) const {
        const double height = glm::dot(point - from, axis);
        return {height, glm::length(point - from - height * axis)};
    }

    /// How far along the line, from 0 to 1, it comes nearest to a flattened point.
    [[nodiscard]] TUMBLE_PORTABLE double nearest_share(glm::dvec2 flat) const {
        const glm::dvec2 line(length, to_radius - from_radius);
        const double share =
            glm::dot(flat - glm::dvec2(0, from_radius), line) / glm::dot(line, line);
        return share > 0 ? fmin(share, 1.0) : 0;
    }
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec2 at(double share) const {
        return {share * length, from_radius + share * (to_radius - from_radius)};
    }

    [[nodiscard]] Bounds bounds() const;
};

struct Region {
    glm::dvec3 min; ///< The bounding box, in metres.
    glm::dvec3 max;
    Form form = Form::box; ///< A box, a sphere or, for cylinders too, a cone.
    Lathe side{};

    static Region ball(glm::dvec3 centre, double radius) {
        return {centre - radius, centre + radius, Form::sphere};
    }

    /// For a plane it is the domain, and for a mesh the bounding box.
    static Region of(const Shape& shape, const Domain& domain, glm::dvec3 offset);
    static Region of(const Shape& shape, const Domain& domain) {
        return of(shape, domain, shape.offset);
    }

    /// From the surface; negative inside.
    [[nodiscard]] TUMBLE_PORTABLE double distance(glm::dvec3 point) const {
        if (form == Form::cone) {
            const glm::dvec2 flat = side.flattened(point);
            const double to_side = glm::length(flat - side.at(side.nearest_share(flat)));
            const double to_start = hypot(flat.x, fmax(flat.y - side.from_radius, 0.0));
            const double to_end = hypot(flat.x - side.length, fmax(flat.y - side.to_radius, 0.0));
            const bool inside =
                flat.x > 0 && flat.x < side.length && flat.y < side.at(flat.x / side.length).y;
            return fmin(to_side, fmin(to_start, to_end)) * (inside ? -1 : 1);
        }
        const glm::dvec3 half = (max - min) / 2.0;
        const glm::dvec3 offset = glm::abs(point - (min + half));
        if (form == Form::sphere) {
            return glm::length(offset) - half.x;
        }
        const glm::dvec3 beyond = offset - half;
        return glm::length(glm::max(beyond, 0.0)) +
               fmin(fmax(beyond.x, fmax(beyond.y, beyond.z)), 0.0);
    }

    [[nodiscard]] double volume() const;
    [[nodiscard]] glm::dvec3 middle() const { return (min + max) / 2.0; }

    [[nodiscard]] bool bounds_overlap(const Region& other) const {
        return glm::all(glm::lessThan(min, other.max)) && glm::all(glm::lessThan(other.min, max));
    }
    /// The box that both bounding boxes hold.
    [[nodiscard]] Region bounds_within(const Region& other) const {
        return {glm::max(min, other.min), glm::min(max, other.max)};
    }
};

TUMBLE_PORTABLE double sphere_volume(double radius) {
    return 4.0 / 3.0 * std::numbers::pi * radius * radius * radius;
}

} // namespace tumble
