// Every wall on the device, with its pose at each step: the scene's, then the domain's faces, then
// the ball.
#pragma once

#include "sim/device/array.hpp"
#include "sim/solver.hpp"

namespace tumble {

struct WallsView {
    const Feature* features;
    const TreeNode* nodes;
    const uint32_t* roots; ///< By wall; `no_root` if it has no pieces.
    const Pose* poses;
    uint32_t count;

    static constexpr uint32_t no_root = ~0U;
};

class DeviceWalls {
public:
    DeviceWalls(Device& device, const SolverSetup& setup);

    [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(roots_.size()); }
    [[nodiscard]] uint32_t features() const { return static_cast<uint32_t>(features_.size()); }

    /// Whether any wall is there during the frame.
    [[nodiscard]] bool any_present() const { return any_present_; }

    void begin_frame(const StepPlan& plan);

    /// Makes the poses at that many steps of the frame ready, from `first` on. Returns, for each,
    /// the furthest that any part of a wall goes in the step that follows.
    std::vector<float> prepare(const StepPlan& plan, uint32_t first, uint32_t steps);

    /// At one of the steps that were prepared last, counted from the first of those.
    [[nodiscard]] WallsView view(uint32_t step) const {
        return {features_.data(), nodes_.data(), roots_.data(),
                poses_.data() + (moving_ ? size_t{step} * count() : 0), count()};
    }

private:
    void add_poses(const StepPlan& plan, uint32_t step, std::vector<Pose>& poses) const;

    WallSet walls_;
    Array<Feature> features_;
    Array<TreeNode> nodes_;
    Array<uint32_t> roots_;
    Array<Pose> poses_;
    std::vector<Pose> first_poses_; ///< Of the frame.
    bool has_faces_ = false;
    bool any_present_ = false;
    bool moving_ = false;
};

} // namespace tumble
