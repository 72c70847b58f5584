// The parameter table. Scene files, --set, validation, the panel and the reference all read it.
#include "sim/scene/table_builder.hpp"

namespace tumble {
namespace {

constexpr Range anywhere{-1e6, 1e6};
constexpr Range name_length{0, 64};
constexpr Effect restart = Effect::restart;
constexpr Effect picture = Effect::picture;

/// Slider ranges that follow the size of the domain.
struct Scale {
    Range inside;
    double length;

    explicit Scale(const Domain& domain)
        : inside{std::min({domain.min.x, domain.min.y, domain.min.z}),
                 std::max({domain.max.x, domain.max.y, domain.max.z})},
          length(glm::length(domain.max - domain.min) / std::sqrt(3.0)) {}
};

// clang-format off
void describe(SimulationSettings& it, const Section& table) {
    table.add(it.model, {.name = "model", .initial = "spheres", .effect = restart,
        .help = "The physics to simulate."});
    table.add(it.gravity, {.name = "gravity", .initial = glm::dvec3(0, 0, -9.81), .unit = "m/s²",
        .range = {-1e4, 1e4}, .slider = {-20, 20}, .help = "Acceleration of free fall; z is up."});
    table.add(it.time_step, {.name = "time_step", .unit = "s", .range = {1e-9, 1e3},
        .slider = {1e-5, 1e-2}, .logarithmic = true,
        .help = "The longest step; it is shortened to fit the frame a whole number of times. "
                "Automatic follows the contacts and the expected speed."});
    table.add(it.frame_time, {.name = "frame_time", .initial = 0.01, .unit = "s",
        .range = {1e-9, 1e3}, .slider = {1e-3, 0.1}, .logarithmic = true, .effect = restart,
        .help = "Simulated time between pictures."});
    table.add(it.duration, {.name = "duration", .initial = 2.0, .unit = "s", .range = {0, 1e9},
        .slider = {0, 30}, .effect = picture,
        .help = "Where `tumble run` stops if no option says."});
    table.add(it.seed, {.name = "seed", .initial = int64_t{1}, .range = {0, 4294967295},
        .slider = {0, 100}, .effect = restart, .help = "Chooses the jitter of the fills."});
}

void describe(Domain& it, const Section& table) {
    table.add(it.min, {.name = "min", .initial = glm::dvec3(-1, -1, 0), .unit = "m",
        .range = anywhere, .slider = {-5, 5}, .effect = restart,
        .help = "The low corner of the box."});
    table.add(it.max, {.name = "max", .initial = glm::dvec3(1, 1, 2), .unit = "m",
        .range = anywhere, .slider = {-5, 5}, .effect = restart,
        .help = "The high corner of the box."});
    table.add(it.boundary, {.name = "boundary", .initial = Words(6, "wall"), .effect = restart,
        .help = "What each face of the box does to a sphere that reaches it."});
}

void describe(SpheresSettings& it, const Section& table) {
    table.add(it.stiffness, {.name = "stiffness", .initial = 2e5, .unit = "Pa", .range = {1, 1e8},
        .slider = {2e4, 5e6}, .logarithmic = true,
        .help = "Spring constant per metre of diameter, so that a pile is equally firm at any "
                "sphere size. Stiffer needs shorter steps."});
    table.add(it.damping, {.name = "damping", .initial = 0.04, .range = {0, 2}, .slider = {0, 0.5},
        .help = "Dashpot against all relative motion of touching spheres, as a fraction of "
                "√(spring × mass). More makes collisions less bouncy."});
    table.add(it.shear, {.name = "shear", .initial = 0.2, .range = {0, 2}, .slider = {0, 0.5},
        .help = "Dashpot against sliding, as a fraction of √(spring × mass). More makes the "
                "flow thicker."});
    table.add(it.attraction, {.name = "attraction", .initial = 0.0, .range = {0, 0.2},
        .slider = {0, 0.1},
        .help = "Pull between touching spheres, as a fraction of spring × distance. More makes "
                "clumps."});
    table.add(it.drag, {.name = "drag", .initial = 0.0, .unit = "1/s", .range = {0, 1e3},
        .slider = {0, 5}, .help = "Rate at which the air takes speed away."});
    table.add(it.wall_restitution, {.name = "wall_restitution", .initial = 0.5, .range = {0, 1},
        .help = "Share of its speed into a wall that a sphere bounces back with."});
}

void describe(BallSettings& it, const Section& table, const Scale& scale) {
    table.add(it.radius, {.name = "radius", .initial = 0.0, .unit = "m", .range = {0, 1e6},
        .slider = {0, 0.3 * scale.length},
        .help = "Size of the ball that you drag through the spheres; 0 for none."});
    table.add(it.position, {.name = "position", .initial = glm::dvec3(0), .unit = "m",
        .range = anywhere, .slider = scale.inside,
        .help = "Where the ball starts, and heads for when this changes. It stays in the box."});
    table.add(it.orbit, {.name = "orbit", .initial = 0.0, .unit = "m", .range = {0, 1e6},
        .slider = {0, 0.5 * scale.length},
        .help = "Radius of a level circle about its position that the ball follows."});
    table.add(it.period, {.name = "period", .initial = 3.0, .unit = "s", .range = {1e-6, 1e9},
        .slider = {0.5, 20}, .logarithmic = true, .help = "Time for one turn of the orbit."});
    table.add(it.max_speed, {.name = "max_speed", .initial = 4.0, .unit = "m/s",
        .range = {1e-6, 1e3}, .slider = {0.1, 10}, .logarithmic = true,
        .help = "The fastest that the ball moves or grows."});
}

void describe(ToolSettings& it, const Section& table, const Scale& scale) {
    table.add(it.mode, {.name = "mode", .initial = "none",
        .help = "What the tool does to the spheres within it. The mouse sets this while it drags."});
    table.add(it.position, {.name = "position", .initial = glm::dvec3(0), .unit = "m",
        .range = anywhere, .slider = scale.inside,
        .help = "Where the tool appears, and heads for when this changes."});
    table.add(it.radius, {.name = "radius", .initial = 0.3, .unit = "m", .range = {1e-6, 1e6},
        .slider = {0.02 * scale.length, 0.5 * scale.length},
        .help = "How far the tool reaches, and the size of a dropped ball of spheres."});
    table.add(it.speed, {.name = "speed", .initial = 3.0, .unit = "m/s", .range = {1e-6, 1e3},
        .slider = {0.1, 10}, .logarithmic = true,
        .help = "The fastest that the tool moves, pushes or stirs."});
    table.add(it.strength, {.name = "strength", .initial = 60.0, .unit = "1/s", .range = {0, 1e6},
        .slider = {1, 500}, .logarithmic = true,
        .help = "Rate at which spheres take up the motion that the tool asks of them."});
}

void describe(Material& it, const Section& table) {
    table.add(it.name, {.name = "name", .initial = "", .range = name_length, .effect = restart,
        .help = "What fills and --set call this material."});
    table.add(it.density, {.name = "density", .unit = "kg/m³",
        .range = {1e-3, 1e9}, .slider = {100, 2e4}, .logarithmic = true, .effect = restart,
        .help = "Mass per volume of one sphere. Automatic is what a particle file gives, or else 1000."});
    table.add(it.colour, {.name = "colour", .unit = "sRGB", .range = {0, 1}, .effect = picture,
        .help = "Shown when colouring by material. Automatic takes the next of a palette."});
    table.add(it.visible, {.name = "visible", .initial = true, .effect = picture,
        .help = "Whether spheres of this material are drawn."});
}

void describe(FileSource& it, const Section& table, std::string_view help) {
    table.add(it.path, {.name = "file", .initial = "", .range = {0, 4096}, .effect = restart,
        .help = help});
    const Section named = table.when(!it.path.empty());
    named.add(it.scale, {.name = "scale", .initial = 1.0, .range = {1e-12, 1e12},
        .slider = {1e-4, 10}, .logarithmic = true, .effect = restart,
        .help = "Metres per unit of the file: 0.001 for millimetres."});
    named.add(it.rotation, {.name = "rotation", .initial = glm::dvec3(0), .unit = "°",
        .range = {-360, 360}, .slider = {-180, 180}, .effect = restart,
        .help = "Turns the file about its origin: about x, then y, then z."});
}

void describe(Fill& it, const Section& table, const Scale& scale) {
    table.add(it.name, {.name = "name", .initial = "", .range = name_length, .effect = restart,
        .help = "What --set calls this fill."});
    table.add(it.material, {.name = "material", .initial = "", .range = name_length,
        .effect = restart, .help = "The name of a material. If empty, a file's types choose, or else it is the first."});
    table.add(it.count, {.name = "count", .range = {0, max_particles}, .slider = {1e3, 8e6},
        .logarithmic = true, .effect = restart,
        .help = "Exactly this many spheres. Automatic is as many as fit."});
    table.add(it.radius, {.name = "radius", .unit = "m", .range = {1e-6, 1e3},
        .slider = {1e-3 * scale.length, 0.1 * scale.length}, .logarithmic = true, .effect = restart,
        .help = "Radius of the spheres. Automatic is the file's, or the largest at which the count fits."});
    table.add(it.box_min, {.name = "box.min", .unit = "m", .range = anywhere,
        .slider = scale.inside, .effect = restart,
        .help = "The low corner of the region to fill. Automatic is the domain's."});
    table.add(it.box_max, {.name = "box.max", .unit = "m", .range = anywhere,
        .slider = scale.inside, .effect = restart,
        .help = "The high corner of the region to fill. Automatic is the domain's."});
    table.add(it.sphere_centre, {.name = "sphere.centre", .unit = "m", .range = anywhere,
        .slider = scale.inside, .effect = restart,
        .help = "The centre of a round region, instead of a box."});
    table.add(it.sphere_radius, {.name = "sphere.radius", .unit = "m", .range = {1e-6, 1e6},
        .slider = {0.01 * scale.length, 0.5 * scale.length}, .effect = restart,
        .help = "The radius of that round region."});
    describe(it.file, table, "A CSV, PLY, LAMMPS dump or data file of particles, instead of a "
                             "region. A relative path starts at the scene's folder.");
    const Section imported = table.when(!it.file.path.empty());
    imported.add(it.offset, {.name = "offset", .initial = glm::dvec3(0), .unit = "m",
        .range = anywhere, .slider = scale.inside, .effect = restart,
        .help = "Moves the file's particles, after the scale and the rotation."});
    imported.add(it.file.frame, {.name = "frame", .initial = int64_t{0}, .range = {-1e9, 1e9},
        .slider = {-1, 100}, .effect = restart,
        .help = "Which frame of a dump: 0 is the first and -1 the last."});
    imported.add(it.repeat, {.name = "repeat", .initial = glm::dvec3(1), .range = {1, 1e4},
        .slider = {1, 16}, .effect = restart,
        .help = "Copies of the file along each of its axes, side by side."});
    table.add(it.velocity, {.name = "velocity", .initial = glm::dvec3(0), .unit = "m/s",
        .range = {-1e3, 1e3}, .slider = {-10, 10}, .effect = restart,
        .help = "The velocity that the spheres start with."});
    table.add(it.jitter, {.name = "jitter", .initial = 0.01, .range = {0, 0.5}, .effect = restart,
        .help = "Random offset from the lattice on each axis, as a fraction of the radius."});
    table.add(it.time, {.name = "time", .unit = "s", .range = {0, 1e9}, .slider = {0, 30},
        .effect = restart,
        .help = "When the spheres appear; places that are taken by then stay empty. Automatic "
                "is before the start."});
}

void describe(CameraSettings& it, const Section& table, const Scale& scale) {
    table.add(it.target, {.name = "target", .unit = "m", .range = anywhere, .slider = scale.inside,
        .effect = picture, .help = "The point looked at. Automatic is the middle of the box."});
    table.add(it.distance, {.name = "distance", .unit = "m", .range = {1e-7, 1e8},
        .slider = {0.01 * scale.length, 10 * scale.length}, .logarithmic = true, .effect = picture,
        .help = "From the eye to the target. Automatic shows the whole box."});
    table.add(it.yaw, {.name = "yaw", .initial = 30.0, .unit = "°", .range = {-180, 180},
        .effect = picture, .help = "Turn about z; at 0 the eye looks along y."});
    table.add(it.pitch, {.name = "pitch", .initial = 22.0, .unit = "°", .range = {-90, 90},
        .effect = picture, .help = "Height of the eye above the target."});
    table.add(it.field_of_view, {.name = "field_of_view", .initial = 40.0, .unit = "°",
        .range = {5, 120}, .effect = picture, .help = "From the top of the picture to its bottom."});
}

void describe(LookSettings& it, const Section& table, const Scale& scale) {
    table.add(it.colour_by, {.name = "colour_by", .initial = "speed", .effect = picture,
        .help = "What the colours show. Start is the starting position; cell is the hash cell."});
    table.add(it.colour_map, {.name = "colour_map", .initial = "viridis", .effect = picture,
        .help = "The colours for a field that is a number."});
    table.add(it.colour_min, {.name = "colour_min", .range = {-1e9, 1e9}, .slider = {-10, 10},
        .effect = picture, .help = "The value at the foot of the map. Automatic follows the scene."});
    table.add(it.colour_max, {.name = "colour_max", .range = {-1e9, 1e9}, .slider = {0, 10},
        .effect = picture, .help = "The value at the top of the map. Automatic follows the scene."});
    table.add(it.quality, {.name = "quality", .initial = "high", .effect = picture,
        .help = "For captures. Medium adds shadows and ambient occlusion; high adds anti-aliasing."});
    table.add(it.box, {.name = "box", .initial = true, .effect = picture,
        .help = "Draw the edges of the domain."});
    table.add(it.cells, {.name = "cells", .initial = false, .effect = picture,
        .help = "Outline the hash cells that hold a sphere."});
    table.add(it.cut, {.name = "cut", .initial = false, .effect = picture,
        .help = "Hide the spheres whose centres are beyond the cut plane."});
    table.add(it.cut_normal, {.name = "cut_normal", .initial = glm::dvec3(0, -1, 0),
        .range = {-1, 1}, .effect = picture, .help = "Points to the side that the cut hides."});
    table.add(it.cut_offset, {.name = "cut_offset", .initial = 0.0, .unit = "m", .range = anywhere,
        .slider = {-0.6 * scale.length, 0.6 * scale.length}, .effect = picture,
        .help = "From the middle of the box to the cut plane, along its normal."});
}
// clang-format on

} // namespace

std::vector<Parameter> parameters(Scene& scene) {
    std::vector<Parameter> rows;
    const Scale scale(scene.domain);
    describe(scene.simulation, {rows, "simulation"});
    describe(scene.domain, {rows, "domain"});
    describe(scene.spheres, {rows, "spheres"});
    describe(scene.ball, {rows, "ball"}, scale);
    describe(scene.tool, {rows, "tool"}, scale);
    for (size_t i = 0; i < scene.materials.size(); ++i) {
        describe(scene.materials[i], Section::entry(rows, "material", i, scene.materials[i].name));
    }
    for (size_t i = 0; i < scene.fills.size(); ++i) {
        describe(scene.fills[i], Section::entry(rows, "particles", i, scene.fills[i].name), scale);
    }
    describe(scene.camera, {rows, "camera"}, scale);
    describe(scene.look, {rows, "look"}, scale);
    return rows;
}

} // namespace tumble
