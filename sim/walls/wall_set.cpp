#include "sim/walls/wall_set.hpp"

#include "sim/errors.hpp"
#include "sim/scene/parameter.hpp"

#include <glm/gtc/quaternion.hpp>

#include <format>
#include <ranges>

namespace tumble {
namespace {

constexpr size_t keyframe_width = 7;

glm::dquat turn_by(glm::dvec3 radians) {
    const double angle = glm::length(radians);
    return angle > 0 ? glm::angleAxis(angle, radians / angle) : glm::dquat(1, 0, 0, 0);
}

glm::dquat to_quaternion(glm::dvec4 it) { return {it.w, it.x, it.y, it.z}; }

struct Keyframe {
    double time = 0;
    glm::dvec3 shift{0};
    glm::dvec3 degrees{0};
};

size_t keyframe_count(const Wall& wall) { return wall.keyframes.values.size() / keyframe_width; }

Keyframe keyframe(const Wall& wall, size_t row) {
    const double* it = &wall.keyframes.values[row * keyframe_width];
    return {it[0], {it[1], it[2], it[3]}, {it[4], it[5], it[6]}};
}

/// In straight lines between the rows, and still before the first and after the last.
Keyframe keyframe_at(const Wall& wall, double time) {
    const auto rows = std::views::iota(size_t{0}, keyframe_count(wall));
    const size_t next = std::ranges::upper_bound(
                            rows, time, {}, [&](size_t it) { return keyframe(wall, it).time; }) -
                        rows.begin();
    if (next == 0 || next == rows.size()) {
        return rows.empty() ? Keyframe{} : keyframe(wall, next == 0 ? 0 : next - 1);
    }
    const Keyframe from = keyframe(wall, next - 1);
    const Keyframe to = keyframe(wall, next);
    const double share = (time - from.time) / (to.time - from.time);
    return {time, glm::mix(from.shift, to.shift, share), glm::mix(from.degrees, to.degrees, share)};
}

WallState after(const Scene& scene, const Wall& wall, const WallState& state, double elapsed) {
    const double frame_time = scene.simulation.frame_time;
    const double distance = glm::distance(state.offset, wall.offset);
    const double share =
        elapsed / frame_time * std::min(1.0, scene.tool.speed * frame_time / distance);
    const glm::dquat turn =
        glm::normalize(turn_by(wall.spin * elapsed) * to_quaternion(state.turn));
    return {share == 1 || distance == 0 ? wall.offset : glm::mix(state.offset, wall.offset, share),
            state.travel + wall.velocity * elapsed,
            {turn.x, turn.y, turn.z, turn.w},
            state.phase + wall.frequency * elapsed};
}

struct Placement {
    glm::dvec3 shift;
    glm::dquat turn;
};

Placement placement(const Scene& scene, const Wall& wall, const WallState& start, uint32_t frame,
                    double elapsed) {
    const WallState state = after(scene, wall, start, elapsed);
    const Keyframe key = keyframe_at(wall, frame * scene.simulation.frame_time + elapsed);
    const double swing = std::sin(2 * std::numbers::pi * state.phase);
    return {state.offset + state.travel + key.shift + swing * wall.oscillation,
            turn_by(glm::radians(key.degrees + swing * wall.rocking)) * to_quaternion(state.turn)};
}

glm::dvec3 home_of(const Wall& wall, const Region& region) {
    return wall.pivot ? *wall.pivot : wall.plane_point.value_or(region.middle());
}

} // namespace

std::vector<WallState> starting_walls(const Scene& scene) {
    std::vector<WallState> states;
    states.reserve(scene.walls.size());
    for (const Wall& wall : scene.walls) {
        states.push_back({wall.offset});
    }
    return states;
}

std::vector<WallState> next_walls(const Scene& scene, std::vector<WallState> states) {
    for (size_t i = 0; i < states.size(); ++i) {
        states[i] = after(scene, scene.walls[i], states[i], scene.simulation.frame_time);
    }
    return states;
}

bool stands_still(const Wall& wall, const WallState& state) {
    const glm::dvec3 zero(0);
    return wall.velocity == zero && wall.spin == zero && wall.oscillation == zero &&
           wall.rocking == zero && wall.keyframes.values.empty() && wall.offset == state.offset;
}

double top_wall_speed(const Scene& scene) {
    const glm::dvec3 half = (scene.domain.max - scene.domain.min) / 2.0;
    double top = 0;
    for (const Wall& wall : scene.walls) {
        // Only the part in the domain counts, and that is taken to turn about the domain's middle.
        const auto speed = [&](glm::dvec3 velocity, glm::dvec3 spin) {
            return glm::length(velocity) +
                   glm::length(glm::dvec3(spin.y * half.z, spin.z * half.x, spin.x * half.y)) *
                       std::numbers::sqrt2;
        };
        double keyed = 0;
        for (size_t row = 1; row < keyframe_count(wall); ++row) {
            const Keyframe from = keyframe(wall, row - 1);
            const Keyframe to = keyframe(wall, row);
            keyed = std::max(keyed,
                             speed(to.shift - from.shift, glm::radians(to.degrees - from.degrees)) /
                                 (to.time - from.time));
        }
        top = std::max(top, keyed + speed(wall.velocity + wall.belt, wall.spin) +
                                2 * std::numbers::pi * wall.frequency *
                                    speed(wall.oscillation, glm::radians(wall.rocking)));
    }
    return top;
}

size_t find_wall(const Scene& scene, const std::string& name, const std::string& key) {
    std::vector<std::string> names;
    for (const Wall& wall : scene.walls) {
        if ((!name.empty() && wall.name == name) || name == std::to_string(names.size())) {
            return names.size();
        }
        names.push_back(wall.name);
    }
    refuse_name(key, "wall", name, names);
}

WallSet::WallSet(const Scene& scene) {
    for (const Wall& wall : scene.walls) {
        surfaces_.push_back(std::make_shared<Surface>(Surface::of(wall, wall.caps, scene.domain)));
    }
}

WallSet WallSet::coarsened(double radius) const {
    WallSet coarse = *this;
    for (std::shared_ptr<const Surface>& surface : coarse.surfaces_) {
        surface = std::make_shared<Surface>(surface->coarsened(radius));
    }
    return coarse;
}

Pose WallSet::pose(const Scene& scene, size_t position, const WallState& state, uint32_t frame,
                   double elapsed, double step) const {
    const Wall& wall = scene.walls[position];
    const Placement now = placement(scene, wall, state, frame, elapsed);
    Pose pose;
    pose.turn = glm::mat3_cast(now.turn);
    pose.home = home_of(wall, surfaces_[position]->region());
    pose.pivot = pose.home + now.shift;
    pose.belt = pose.turn * wall.belt;
    pose.material = static_cast<uint32_t>(find_material(scene, wall.material, ""));
    pose.present = is_during(scene, wall.when, frame);
    if (step > 0 && !stands_still(wall, state)) {
        const Placement before = placement(scene, wall, state, frame, elapsed - step);
        const glm::dquat change = now.turn * glm::conjugate(before.turn);
        pose.velocity = (now.shift - before.shift) / step;
        pose.spin = glm::dvec3(change.x, change.y, change.z) * ((change.w < 0 ? -2 : 2) / step);
        // Keyframes and offsets change their speed at once, which no finite figure describes.
        const double rate = 2 * std::numbers::pi * wall.frequency;
        pose.acceleration = -rate * rate *
                            std::sin(2 * std::numbers::pi * state.phase + rate * elapsed) *
                            wall.oscillation;
    }
    return pose;
}

} // namespace tumble
