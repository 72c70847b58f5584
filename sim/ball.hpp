// How the ball and the tool move. Both are driven: nothing pushes back on them.
#pragma once

#include "sim/scene/scene.hpp"

#include <numbers>

namespace tumble {

struct Body {
    glm::dvec3 centre{0}; ///< m
    double radius = 0;    ///< m; zero if there is none.
};

/// The nearest centre at which a ball of this radius is in the box, or as far in as it can be.
inline glm::dvec3 kept_inside(const Domain& domain, glm::dvec3 centre, double radius) {
    const glm::dvec3 margin = glm::min((domain.max - domain.min) / 2.0, radius);
    return glm::clamp(centre, domain.min + margin, domain.max - margin);
}

/// Where the scene wants the ball at this time, kept inside the box.
inline Body ball_target(const Scene& scene, double time) {
    const BallSettings& ball = scene.ball;
    const double angle = 2 * std::numbers::pi * time / ball.period;
    const glm::dvec3 wanted =
        ball.position + ball.orbit * glm::dvec3(std::cos(angle), std::sin(angle), 0);
    return {kept_inside(scene.domain, wanted, ball.radius), ball.radius};
}

/// Moves and grows towards the target by at most `reach`, so the ball never lands on top of
/// spheres.
inline Body approach(const Body& body, const Body& target, double reach) {
    const glm::dvec3 from = body.radius > 0 ? body.centre : target.centre;
    const double distance = glm::distance(from, target.centre);
    return {distance <= reach ? target.centre : glm::mix(from, target.centre, reach / distance),
            std::clamp(target.radius, body.radius - reach, body.radius + reach)};
}

/// Where the ball is at the end of a frame that it began as `ball`.
inline Body next_ball(const Scene& scene, const Body& ball, uint32_t frame) {
    const double frame_time = scene.simulation.frame_time;
    return approach(ball, ball_target(scene, (frame + 1.0) * frame_time),
                    scene.ball.max_speed * frame_time);
}

/// Likewise for the tool, which appears and vanishes at once.
inline Body next_tool(const Scene& scene, const Body& tool) {
    if (scene.tool.mode == ToolMode::none) {
        return {};
    }
    const Body target{scene.tool.position, scene.tool.radius};
    return {approach(tool, target, scene.tool.speed * scene.simulation.frame_time).centre,
            target.radius};
}

} // namespace tumble
