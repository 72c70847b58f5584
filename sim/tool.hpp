// The mouse's tool, as every model feels it.
#pragma once

#include "sim/scene/scene.hpp"

namespace tumble {

/// A driven sphere during one frame, in metres from the middle of the domain.
struct alignas(16) Path {
    glm::vec3 centre; ///< At the start of the frame.
    float radius;
    glm::vec3 velocity;
    float growth; ///< m/s
};

/// It steers velocities towards a bounded one, so it cannot fling particles.
struct Tool {
    Path path;
    ToolMode mode;
    float speed; ///< m/s
    float rate;  ///< 1/s; well under one over the time step.

    /// `position` is from the middle of the domain, and `time` from the start of the frame.
    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 acceleration(glm::vec3 position, glm::vec3 velocity,
                                                         float time, glm::vec3 gravity) const {
        if (mode == ToolMode::none) {
            return glm::vec3(0);
        }
        const glm::vec3 offset = (position - path.centre - path.velocity * time) / path.radius;
        const float square = glm::dot(offset, offset);
        if (square >= 1) {
            return glm::vec3(0);
        }
        velocity -= path.velocity;
        const float weight = smaller(4 * (1 - square), 1); // Fades out at the rim.
        if (mode == ToolMode::grab) {
            return weight * (rate * (-0.1F * speed * offset - velocity) - gravity);
        }
        if (mode == ToolMode::push) {
            const glm::vec3 outward = offset * inverse_sqrt(square + 1e-12F);
            return weight * rate * larger(speed - glm::dot(velocity, outward), 0) * outward;
        }
        const glm::vec3 swirl(-offset.y * speed, offset.x * speed, velocity.z);
        return weight * rate * (swirl - velocity);
    }
};

} // namespace tumble
