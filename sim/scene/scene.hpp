// Everything that describes a run. Defaults, units, ranges and help are in the parameter table.
#pragma once

#include "sim/scene/assets.hpp"
#include "sim/scene/value.hpp"

#include <array>
#include <optional>

namespace tumble {

constexpr int64_t max_particles = int64_t{1} << 28;
constexpr size_t max_materials = 32;
constexpr size_t max_fills = 1024;
constexpr double default_density = 1000; ///< kg/m³

enum class Model { spheres };
constexpr auto names_of(Model /*tag*/) { return std::to_array<std::string_view>({"spheres"}); }

enum class Face { wall };
constexpr auto names_of(Face /*tag*/) { return std::to_array<std::string_view>({"wall"}); }

enum class ToolMode { none, grab, push, stir };
constexpr auto names_of(ToolMode /*tag*/) {
    return std::to_array<std::string_view>({"none", "grab", "push", "stir"});
}

/// `shaders/colour.glsl` counts on this order.
enum class ColourBy { speed, vx, vy, vz, height, radius, id, start, cell, material };
constexpr auto names_of(ColourBy /*tag*/) {
    return std::to_array<std::string_view>(
        {"speed", "vx", "vy", "vz", "height", "radius", "id", "start", "cell", "material"});
}

enum class ColourMap { viridis, plasma, inferno, cividis };
constexpr auto names_of(ColourMap /*tag*/) {
    return std::to_array<std::string_view>({"viridis", "plasma", "inferno", "cividis"});
}

enum class Quality { low, medium, high };
constexpr auto names_of(Quality /*tag*/) {
    return std::to_array<std::string_view>({"low", "medium", "high"});
}

struct SimulationSettings {
    Model model{};
    glm::dvec3 gravity{};
    std::optional<double> time_step;
    double frame_time{};
    double duration{};
    int64_t seed{};
};

struct Domain {
    glm::dvec3 min{};
    glm::dvec3 max{};
    std::array<Face, 6> boundary{}; ///< Low and high x, then y, then z.
};

struct SpheresSettings {
    double stiffness{};
    double damping{};
    double shear{};
    double attraction{};
    double drag{};
    double wall_restitution{};
};

struct BallSettings {
    double radius{};
    glm::dvec3 position{};
    double orbit{};
    double period{};
    double max_speed{};
};

struct ToolSettings {
    ToolMode mode{};
    glm::dvec3 position{};
    double radius{};
    double speed{};
    double strength{};
};

struct Material {
    std::string name;
    std::optional<double> density;
    std::optional<glm::dvec3> colour;
    bool visible{};
};

/// Spheres on a cubic lattice in a region, or from a file; at the start or at a time.
struct Fill {
    std::string name;
    std::string material;
    std::optional<double> radius;
    std::optional<int64_t> count;
    std::optional<glm::dvec3> box_min;
    std::optional<glm::dvec3> box_max;
    std::optional<glm::dvec3> sphere_centre;
    std::optional<double> sphere_radius;
    FileSource file;
    glm::dvec3 offset{};
    glm::dvec3 repeat{};
    bool frozen{};
    Numbers frozen_types;
    glm::dvec3 velocity{};
    double jitter{};
    std::optional<double> time;
};

struct CameraSettings {
    std::optional<glm::dvec3> target;
    std::optional<double> distance;
    double yaw{};
    double pitch{};
    double field_of_view{};
};

struct LookSettings {
    ColourBy colour_by{};
    ColourMap colour_map{};
    std::optional<double> colour_min;
    std::optional<double> colour_max;
    Quality quality{};
    bool box{};
    bool cells{};
    bool cut{};
    glm::dvec3 cut_normal{};
    double cut_offset{};
};

/// Sets a parameter at the first boundary between frames that is not before its time.
struct Event {
    double time = 0; ///< s
    std::string key;
    Value value;
    bool improvised = false; ///< Made while running, rather than read from the scene.
};

/// Start from `default_scene()`: a value-initialised scene is not valid.
struct Scene {
    SimulationSettings simulation;
    Domain domain;
    SpheresSettings spheres;
    BallSettings ball;
    ToolSettings tool;
    std::vector<Material> materials;
    std::vector<Fill> fills;
    CameraSettings camera;
    LookSettings look;
    std::vector<Event> events; ///< In order of time.
    double imported_speed = 0; ///< m/s; the most that a file gives a particle. A plan finds it.
};

/// A copy that stays cheap however long a recording is.
Scene without_events(const Scene& scene);

/// The boundary, counted in frames, at which something with this time happens.
inline double frame_at(const Scene& scene, double time) {
    return std::ceil(time / scene.simulation.frame_time - 1e-6);
}

/// Every parameter at its default, with that many materials and fills.
Scene default_scene(size_t materials = 1, size_t fills = 0);

/// Every file that the scene names, with the key that names it.
std::vector<std::pair<std::string, FileSource*>> files_of(Scene& scene);

/// The position in `scene.materials` of the one with this name; an empty name is the first.
/// Throws `ParameterError` for the key.
size_t find_material(const Scene& scene, const std::string& name, const std::string& key);

/// The position in `scene.materials` of what the fill is made of.
size_t material_of(const Scene& scene, size_t fill);

/// About the fastest that falling, the fills' velocities or the ball will make a particle, in m/s.
double expected_top_speed(const Scene& scene);

/// Throws `ParameterError` if parameters that are each in range do not fit together.
void validate(const Scene& scene);

} // namespace tumble
