// Everything that describes a run. Defaults, units, ranges and help are in the parameter table.
#pragma once

#include "sim/scene/surroundings.hpp"

#include <array>
#include <functional>
#include <optional>

namespace tumble {

constexpr int64_t max_particles = int64_t{1} << 28;
constexpr size_t max_materials = 32;
constexpr size_t max_fills = 1024;
constexpr size_t max_surroundings = 64;  ///< Of each of walls, emitters, sinks and gauges.
constexpr double default_density = 1000; ///< kg/m³

enum class Model { spheres, grains, liquid };
constexpr auto names_of(Model /*tag*/) {
    return std::to_array<std::string_view>({"spheres", "grains", "liquid"});
}

enum class Face { wall, periodic, open };
constexpr auto names_of(Face /*tag*/) {
    return std::to_array<std::string_view>({"wall", "periodic", "open"});
}

enum class ToolMode { none, grab, push, stir };
constexpr auto names_of(ToolMode /*tag*/) {
    return std::to_array<std::string_view>({"none", "grab", "push", "stir"});
}

/// `shaders/colour.glsl` counts on this order.
enum class ColourBy { speed, vx, vy, vz, height, radius, id, start, cell, material, pressure };
constexpr auto names_of(ColourBy /*tag*/) {
    return std::to_array<std::string_view>({"speed", "vx", "vy", "vz", "height", "radius", "id",
                                            "start", "cell", "material", "pressure"});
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
    bool operator==(const SimulationSettings&) const = default;
};

struct Domain {
    glm::dvec3 min{};
    glm::dvec3 max{};
    std::array<Face, 6> boundary{}; ///< Low and high x, then y, then z.
    std::string material;

    [[nodiscard]] bool is_periodic(int axis) const {
        return boundary.at(size_t{2} * axis) == Face::periodic;
    }
    bool operator==(const Domain&) const = default;
};

struct SpheresSettings {
    double stiffness{};
    double damping{};
    double shear{};
    double attraction{};
    double drag{};
    double wall_restitution{};
    bool operator==(const SpheresSettings&) const = default;
};

struct LiquidSettings {
    std::optional<double> sound_speed;
    double artificial_viscosity{};
    double diffusion{};
    bool hydrostatic{};
    bool operator==(const LiquidSettings&) const = default;
};

struct BallSettings {
    double radius{};
    glm::dvec3 position{};
    double orbit{};
    double period{};
    double max_speed{};
    bool operator==(const BallSettings&) const = default;
};

struct ToolSettings {
    ToolMode mode{};
    glm::dvec3 position{};
    double radius{};
    double speed{};
    double strength{};
    bool operator==(const ToolSettings&) const = default;
};

/// `sim/grains/laws.hpp` lists them.
enum class ContactLaw {};
std::span<const std::string_view> names_of(ContactLaw tag);
bool has_moduli(ContactLaw law);

/// What a material sets for its grains' contacts, and a pair may set for two materials.
template <class Number> struct ContactSettings {
    Number restitution{};
    Number friction{};
    Number rolling_friction{};
    Number surface_energy{};
    Number normal_stiffness{};
    Number normal_damping{};
    std::optional<double> tangential_stiffness;
    std::optional<double> tangential_damping;
    std::optional<double> rolling_stiffness;
    std::optional<double> rolling_damping;
    bool operator==(const ContactSettings&) const = default;
};

enum class Preset { water, oil, honey };
constexpr auto names_of(Preset /*tag*/) {
    return std::to_array<std::string_view>({"water", "oil", "honey"});
}

struct Material : ContactSettings<double> {
    std::string name;
    std::optional<double> density;
    std::optional<ContactLaw> contact;
    double youngs_modulus{};
    double poisson_ratio{};
    Preset preset{};
    std::optional<double> viscosity;
    std::optional<double> surface_tension;
    std::optional<double> clarity;
    std::optional<glm::dvec3> colour;
    bool visible{};
    bool operator==(const Material&) const = default;
};

struct PairSettings : ContactSettings<std::optional<double>> {
    std::string name;
    std::string first;
    std::string second;
    bool operator==(const PairSettings&) const = default;
};

struct CameraSettings {
    std::optional<glm::dvec3> target;
    std::optional<double> distance;
    double yaw{};
    double pitch{};
    double field_of_view{};
    bool operator==(const CameraSettings&) const = default;
};

struct LookSettings {
    bool surface{};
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
    bool operator==(const LookSettings&) const = default;
};

/// Sets a parameter at the first boundary between frames that is not before its time.
struct Event {
    double time = 0; ///< s
    std::string key;
    Value value;
    bool improvised = false; ///< Made while running, rather than read from the scene.
};

struct SceneSettings {
    SimulationSettings simulation;
    Domain domain;
    SpheresSettings spheres;
    LiquidSettings liquid;
    BallSettings ball;
    ToolSettings tool;
    std::vector<Material> materials;
    std::vector<PairSettings> pairs;
    std::vector<Fill> fills;
    std::vector<Wall> walls;
    std::vector<Emitter> emitters;
    std::vector<Sink> sinks;
    std::vector<Gauge> gauges;
    CameraSettings camera;
    LookSettings look;
    double imported_speed = 0; ///< m/s; the most that a file gives a particle. A plan finds it.
    bool operator==(const SceneSettings&) const = default;
};

/// Start from `default_scene()`: a value-initialised scene is not valid.
struct Scene : SceneSettings {
    std::vector<Event> events;                    ///< In order of time.
    bool operator==(const Scene&) const = delete; ///< The inherited one would pass over the events.
};

/// Calls `visit(name, entries, limit)` for each list but the events, in file order.
template <class AnyScene, class Visit> void visit_lists(AnyScene& scene, const Visit& visit) {
    visit("material", scene.materials, max_materials);
    visit("pair", scene.pairs, max_materials * max_materials);
    visit("particles", scene.fills, max_fills);
    visit("wall", scene.walls, max_surroundings);
    visit("emitter", scene.emitters, max_surroundings);
    visit("sink", scene.sinks, max_surroundings);
    visit("gauge", scene.gauges, max_surroundings);
}

std::vector<size_t> list_sizes(const Scene& scene);

/// A copy that stays cheap however long a recording is.
inline Scene without_events(const SceneSettings& scene) { return {scene, {}}; }

inline glm::dvec3 middle_of(const Scene& scene) {
    return (scene.domain.min + scene.domain.max) / 2.0;
}

/// The boundary, counted in frames, at which something with this time happens.
inline double frame_at(const Scene& scene, double time) {
    return std::ceil(time / scene.simulation.frame_time - 1e-6);
}

/// Whether the frame that starts at this boundary falls in the interval.
inline bool is_during(const Scene& scene, const Interval& when, uint32_t frame) {
    return frame >= frame_at(scene, when.start) &&
           (!when.stop || frame < frame_at(scene, *when.stop));
}

/// Every parameter at its default, with `size_of(name, limit)` entries in each list.
Scene default_scene(const std::function<size_t(std::string_view, size_t)>& size_of);
Scene scene_with_one_of_each();

/// Every parameter at its default, with that many materials and fills.
Scene default_scene(size_t materials = 1, size_t fills = 0);

/// Every file that the scene names, with the key that names it.
std::vector<std::pair<std::string, FileSource*>> files_of(Scene& scene);

/// The position in `scene.materials` of the one with this name; an empty name is the first.
/// Throws `ParameterError` for the key.
size_t find_material(const Scene& scene, const std::string& name, const std::string& key);

/// The position in `scene.materials` of what the fill is made of.
size_t material_of(const Scene& scene, size_t fill);

/// Unless a file gives its particles one of their own.
double density_of(const Scene& scene, const Material& material);

/// The first that a material names.
ContactLaw contact_law_of(const Scene& scene);

/// About the fastest that falling, the sources' velocities, the walls or the ball will make a
/// particle, in m/s.
double expected_top_speed(const Scene& scene);

/// Throws `ParameterError` if parameters that are each in range do not fit together.
void validate(const Scene& scene);

} // namespace tumble
