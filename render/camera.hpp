// A viewpoint that orbits a target, with z up. Lengths are in metres from the middle of the box.
#pragma once

#include <glm/glm.hpp>

#include <cmath>

namespace tumble::render {

/// Rows: right, up and forward. Angles are in radians.
inline glm::dmat3 eye_axes(double yaw, double pitch) {
    const glm::dvec3 right{std::cos(yaw), std::sin(yaw), 0};
    const glm::dvec3 forward{-std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch),
                             -std::sin(pitch)};
    return glm::transpose(glm::dmat3(right, glm::cross(right, forward), forward));
}

struct Camera {
    glm::dvec3 target{0};
    double distance = 1;
    double yaw = 0; ///< Radians, as are the other angles.
    double pitch = 0;
    double field_of_view = 1; ///< From top to bottom.

    [[nodiscard]] glm::dmat3 axes() const { return eye_axes(yaw, pitch); }
    [[nodiscard]] glm::dvec3 forward() const { return glm::dvec3(0, 0, 1) * axes(); }
    [[nodiscard]] glm::dvec3 eye() const { return target - distance * forward(); }

    [[nodiscard]] glm::dmat4 to_eye() const {
        glm::dmat4 matrix(axes());
        matrix[3] = glm::dvec4(-(axes() * eye()), 1);
        return matrix;
    }

    /// Pixels per unit of x/z.
    [[nodiscard]] double focal(double height) const {
        return 0.5 * height / std::tan(field_of_view / 2);
    }

    /// Through a pixel counted from the top left, scaled to advance one metre of depth.
    [[nodiscard]] glm::dvec3 ray(glm::dvec2 pixel, glm::dvec2 size) const {
        const glm::dvec2 plane = (pixel - size / 2.0) / focal(size.y);
        return glm::dvec3(plane.x, -plane.y, 1) * axes();
    }

    /// The pixel, counted from the top left, and the depth.
    [[nodiscard]] glm::dvec3 project(glm::dvec3 point, glm::dvec2 size) const {
        const glm::dvec3 seen = axes() * (point - eye());
        return {size / 2.0 + glm::dvec2(seen.x, -seen.y) * focal(size.y) / seen.z, seen.z};
    }
};

} // namespace tumble::render
