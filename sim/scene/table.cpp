// The parameter table. Scene files, --set, validation, the panel and the reference all read it.
// The rows of the lists are in table_lists.cpp.
#include "sim/scene/table_parts.hpp"

namespace tumble {
namespace {

using namespace rows;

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
        .slider = {0, 100}, .effect = restart, .help = "Chooses the jitter and the sizes of new particles."});
}

void describe(Domain& it, const Section& table) {
    table.add(it.min, {.name = "min", .initial = glm::dvec3(-1, -1, 0), .unit = "m",
        .range = anywhere, .slider = {-5, 5}, .effect = restart,
        .help = "The low corner of the box."});
    table.add(it.max, {.name = "max", .initial = glm::dvec3(1, 1, 2), .unit = "m",
        .range = anywhere, .slider = {-5, 5}, .effect = restart,
        .help = "The high corner of the box."});
    table.add(it.boundary, {.name = "boundary", .initial = Words(6, "wall"), .effect = restart,
        .help = "What each face of the box does to a particle that reaches it. One that leaves by "
                "an open face is counted and removed."});
    table.add(it.material, {.name = "material", .initial = "", .range = name_length,
        .effect = restart, .help = "What the faces that are walls are made of; the first if empty."});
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

void describe(LiquidSettings& it, const Section& table) {
    table.add(it.sound_speed, {.name = "sound_speed", .unit = "m/s", .range = {1e-4, 1e5},
        .slider = {1, 200}, .logarithmic = true,
        .help = "In the densest liquid. Automatic is ten times the expected top speed, which keeps "
                "the compression near 1%. Softer takes longer steps."});
    table.add(it.artificial_viscosity, {.name = "artificial_viscosity", .initial = 0.01, .range = {0, 1},
        .slider = {0, 0.2}, .help = "Monaghan's α, which calms the particles. It adds a viscosity of "
                "about α × sound speed × spacing / 13; use 0 for a flow that real viscosity rules."});
    table.add(it.diffusion, {.name = "diffusion", .initial = 0.1, .range = {0.02, 0.5},
        .help = "The δ of δ-SPH, which smooths the pressure."});
    table.add(it.hydrostatic, {.name = "hydrostatic", .initial = true, .effect = restart,
        .help = "Whether liquid that stands on something starts with the pressure of its depth."});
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
        .help = "The fastest that the tool moves, pushes or stirs, and that a wall heads for its offset."});
    table.add(it.strength, {.name = "strength", .initial = 60.0, .unit = "1/s", .range = {0, 1e6},
        .slider = {1, 500}, .logarithmic = true,
        .help = "Rate at which spheres take up the motion that the tool asks of them."});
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

void describe(LookSettings& it, const Section& table, const Scale& scale, Model model) {
    table.when(model == Model::liquid).add(it.surface, {.name = "surface", .initial = true, .effect = picture,
        .help = "Draw a liquid as a surface, rather than as coloured particles."});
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
    describe(scene.spheres,
             Section(rows, "spheres").when(scene.simulation.model == Model::spheres));
    describe(scene.liquid, Section(rows, "liquid").when(scene.simulation.model == Model::liquid));
    describe(scene.ball, {rows, "ball"}, scale);
    describe(scene.tool, {rows, "tool"}, scale);
    describe_lists(scene, rows);
    describe(scene.camera, {rows, "camera"}, scale);
    describe(scene.look, {rows, "look"}, scale, scene.simulation.model);
    return rows;
}

} // namespace tumble
