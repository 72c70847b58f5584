// A running scene: its clock, its live parameters, the ball, and the solver that holds the particles.
#pragma once

#include "sim/scene/fill.hpp"
#include "sim/solver.hpp"
#include "sim/spheres/ball.hpp"

namespace tumble {

/// Everything about a scene that can be refused, worked out without making a particle.
struct ScenePlan {
    std::vector<FillPlan> fills;
    std::vector<Kind> kinds;
    uint32_t particles = 0;
};

/// Throws `ParameterError` for a scene that cannot run.
ScenePlan plan_scene(const Scene& scene);

class Simulation {
public:
    /// Throws `InputError` for a bad scene, or one that does not fit the device.
    Simulation(Device& device, Scene scene);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(origins_.size()); }
    [[nodiscard]] const std::vector<Origin>& origins() const { return origins_; }
    /// Of the smallest and the largest sphere.
    [[nodiscard]] glm::vec2 radii() const;
    [[nodiscard]] Solver& solver() { return *solver_; }

    /// Whole frames done.
    [[nodiscard]] uint32_t frame() const { return frame_; }
    [[nodiscard]] uint64_t steps() const { return steps_; }
    [[nodiscard]] double time() const;
    [[nodiscard]] uint32_t steps_per_frame() const { return steps_per_frame_; }
    [[nodiscard]] uint32_t steps_left_in_frame() const { return steps_per_frame_ - step_in_frame_; }
    [[nodiscard]] double time_step() const { return scene_.simulation.frame_time / steps_per_frame_; }
    /// As it was at the start of the current frame.
    [[nodiscard]] const Body& ball() const { return ball_; }

    /// Changes a parameter that needs no restart, between frames. A refusal changes nothing.
    void set(std::string_view key, const Value& value);

    /// Queues `count` steps, or the rest of the frame if that is fewer.
    void step(uint32_t count, SortChoice sort = {});

    /// Throws `InstabilityError` if a finished step of the first `frames` frames was unstable.
    /// Does not wait.
    void check_stability(uint32_t frames = ~0U) const;

    /// Waits for the device, and checks stability.
    Particles download();

private:
    [[nodiscard]] Path path_between(const Body& from, const Body& to) const;

    Scene scene_;
    Coordinates coordinates_;
    std::vector<Kind> kinds_;
    std::vector<Origin> origins_;
    std::unique_ptr<Solver> solver_;
    Body ball_;
    uint32_t steps_per_frame_ = 1;
    uint32_t step_in_frame_ = 0;
    uint32_t frame_ = 0;
    uint64_t steps_ = 0;
};

} // namespace tumble
