// Everything that describes a run. Defaults, units, ranges and help are in the parameter table.
#pragma once

#include "sim/names.hpp"
#include "sim/scene/value.hpp"

#include <array>
#include <optional>

namespace tumble {

constexpr int64_t max_particles = int64_t{1} << 28;
constexpr size_t max_materials = 32;
constexpr size_t max_fills = 1024;

enum class Model { spheres };
constexpr auto names_of(Model /*tag*/) { return std::to_array<std::string_view>({"spheres"}); }

enum class Face { wall };
constexpr auto names_of(Face /*tag*/) { return std::to_array<std::string_view>({"wall"}); }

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

struct Material {
    std::string name;
    double density{};
    std::optional<glm::dvec3> colour;
    bool visible{};
};

/// A region that starts out full of spheres on a cubic lattice.
struct Fill {
    std::string name;
    std::string material;
    std::optional<double> radius;
    std::optional<int64_t> count;
    std::optional<glm::dvec3> box_min;
    std::optional<glm::dvec3> box_max;
    std::optional<glm::dvec3> sphere_centre;
    std::optional<double> sphere_radius;
    glm::dvec3 velocity{};
    double jitter{};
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

/// Start from `default_scene()`: a value-initialised scene is not valid.
struct Scene {
    SimulationSettings simulation;
    Domain domain;
    SpheresSettings spheres;
    BallSettings ball;
    std::vector<Material> materials;
    std::vector<Fill> fills;
    CameraSettings camera;
    LookSettings look;
};

/// Every parameter at its default, with that many materials and fills.
Scene default_scene(size_t materials = 1, size_t fills = 0);

/// The position in `scene.materials` of what the fill is made of.
size_t material_of(const Scene& scene, size_t fill);

/// About the fastest that falling, the fills' velocities or the ball will make a particle, in m/s.
double expected_top_speed(const Scene& scene);

/// Throws `ParameterError` if parameters that are each in range do not fit together.
void validate(const Scene& scene);

} // namespace tumble
