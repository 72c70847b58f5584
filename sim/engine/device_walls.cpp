#include "sim/engine/device_walls.hpp"

#include "sim/gauges/gauges.hpp"

namespace tumble {
namespace {

/// The furthest that a part of the wall which could be in the domain lies from its pivot.
double swing_of(const Surface& surface, const Pose& pose, const Domain& domain) {
    const auto furthest = [](const Region& box, glm::dvec3 from) {
        return glm::length(glm::max(glm::abs(box.min - from), glm::abs(box.max - from)));
    };
    return surface.is_plane() ? furthest({domain.min, domain.max}, pose.pivot)
                              : furthest(surface.region(), pose.home);
}

/// A turn of the pose carries a point no further than this share of its distance from the pivot.
double turn_between(const Pose& from, const Pose& to) {
    const glm::dmat3 change = to.turn - from.turn;
    return std::sqrt((glm::dot(change[0], change[0]) + glm::dot(change[1], change[1]) +
                      glm::dot(change[2], change[2])) /
                     2);
}

} // namespace

DeviceWalls::DeviceWalls(Device& device, const SolverSetup& setup)
    : walls_(*setup.walls), features_(device, 0), nodes_(device, 0), roots_(device, 0),
      poses_(device, 0) {
    std::vector<Feature> features;
    std::vector<TreeNode> nodes;
    std::vector<uint32_t> roots;
    const auto add = [&](const Surface& surface) {
        for (TreeNode node : surface.tree()) {
            node.feature +=
                node.feature == TreeNode::branch ? 0 : static_cast<uint32_t>(features.size());
            nodes.push_back(node);
        }
        for (Feature feature : surface.features()) {
            feature.wall = static_cast<uint32_t>(roots.size());
            features.push_back(feature);
        }
        roots.push_back(surface.tree().empty()
                            ? WallsView::no_root
                            : static_cast<uint32_t>(nodes.size() - surface.tree().size()));
    };
    for (size_t i = 0; i < walls_.size(); ++i) {
        add(*walls_[i]);
    }
    add(Surface::of(setup.scene->domain));
    has_faces_ = roots.back() != WallsView::no_root;
    add(Surface::point());
    features_ = {device, features};
    nodes_ = {device, nodes};
    roots_ = {device, roots};
}

void DeviceWalls::begin_frame(const StepPlan& plan) {
    const Scene& scene = plan.scene;
    const Path& ball = plan.inputs.ball;
    const glm::dvec3 middle = middle_of(scene);
    const auto material = static_cast<uint32_t>(find_material(scene, scene.domain.material, ""));
    first_poses_.clear();
    moving_ = ball.velocity != glm::vec3(0) || ball.growth != 0;
    for (size_t i = 0; i < walls_.size(); ++i) {
        first_poses_.push_back(walls_.pose(scene, i, plan.walls[i], plan.inputs.frame));
        moving_ =
            moving_ || (first_poses_[i].present && !stands_still(scene.walls[i], plan.walls[i]));
    }
    first_poses_.push_back(
        {.home = middle, .pivot = middle, .material = material, .present = has_faces_});
    first_poses_.push_back({.pivot = middle + glm::dvec3(ball.centre),
                            .grown = ball.radius,
                            .velocity = ball.velocity,
                            .material = material,
                            .present = ball.radius > 0 || ball.growth != 0});
    for (const Gauge& gauge : scene.gauges) {
        if (!gauge.wall.empty()) {
            first_poses_[gauged_wall(scene, gauge)].gauged = true;
        }
    }
    any_present_ = std::ranges::any_of(first_poses_, &Pose::present);
    if (any_present_) {
        poses_.write(0, first_poses_);
    }
}

void DeviceWalls::add_poses(const StepPlan& plan, uint32_t step, std::vector<Pose>& poses) const {
    const double elapsed = step * plan.time_step;
    for (size_t i = 0; i < first_poses_.size(); ++i) {
        Pose& pose = poses.emplace_back(first_poses_[i]);
        if (i < walls_.size() && pose.present &&
            !stands_still(plan.scene.walls[i], plan.walls[i])) {
            pose = walls_.pose(plan.scene, i, plan.walls[i], plan.inputs.frame, elapsed,
                               plan.time_step);
            pose.gauged = first_poses_[i].gauged;
        }
    }
    poses.back().pivot += glm::dvec3(plan.inputs.ball.velocity) * elapsed;
    poses.back().grown += plan.inputs.ball.growth * elapsed;
}

std::vector<float> DeviceWalls::prepare(const StepPlan& plan, uint32_t first, uint32_t steps) {
    std::vector<float> strides(steps);
    if (!moving_) {
        return strides;
    }
    std::vector<Pose> poses;
    for (uint32_t step = 0; step <= steps; ++step) {
        add_poses(plan, first + step, poses);
    }
    for (size_t i = 0; i < size_t{steps} * count(); ++i) {
        const Pose& from = poses[i];
        const Pose& to = poses[i + count()];
        const size_t wall = i % count();
        const double swing =
            wall < walls_.size() ? swing_of(*walls_[wall], from, plan.scene.domain) : 0;
        const double stride = glm::distance(from.pivot, to.pivot) +
                              std::abs(to.grown - from.grown) + swing * turn_between(from, to);
        strides[i / count()] = std::max(strides[i / count()], static_cast<float>(stride));
    }
    poses_.write(0, poses);
    return strides;
}

} // namespace tumble
