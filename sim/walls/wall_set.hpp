// A scene's walls: their surfaces, and their motion from frame to frame.
#pragma once

#include "sim/walls/pose.hpp"
#include "sim/walls/surface.hpp"

namespace tumble {

/// What a wall's velocity, spin, frequency and offset have added up to. They can all change while
/// the run goes on, and the wall must not jump.
struct WallState {
    glm::dvec3 offset{0};
    glm::dvec3 travel{0};
    glm::dvec4 turn{0, 0, 0, 1}; ///< A quaternion, with the real part last.
    double phase = 0;            ///< Of the oscillation, in turns.
};

std::vector<WallState> starting_walls(const Scene& scene);
/// At the end of a frame that the walls began in these states.
std::vector<WallState> next_walls(const Scene& scene, std::vector<WallState> states);

/// The fastest that a wall's surface is expected to move, in m/s.
double top_wall_speed(const Scene& scene);

/// The position in the scene's list. Throws `ParameterError` for the key.
size_t find_wall(const Scene& scene, const std::string& name, const std::string& key);

class WallSet {
public:
    WallSet() = default;
    /// The scene must be valid.
    explicit WallSet(const Scene& scene);

    /// See `Surface::coarsened`.
    [[nodiscard]] WallSet coarsened(double radius) const;

    [[nodiscard]] size_t size() const { return surfaces_.size(); }
    [[nodiscard]] const std::shared_ptr<const Surface>& operator[](size_t wall) const {
        return surfaces_[wall];
    }

    /// `elapsed` seconds into a frame that the wall began in this state. The velocities are those
    /// over the `step` before.
    [[nodiscard]] Pose pose(const Scene& scene, size_t position, const WallState& state,
                            uint32_t frame, double elapsed = 0, double step = 0) const;

private:
    std::vector<std::shared_ptr<const Surface>> surfaces_;
};

/// Whether it is still at every moment of a frame that it begins in this state.
bool stands_still(const Wall& wall, const WallState& state);

} // namespace tumble
