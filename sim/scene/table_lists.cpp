// The rows of the parameter table for the entries of a scene's lists.
#include "sim/scene/table_parts.hpp"

namespace tumble::rows {
namespace {

struct Context {
    const Scene& scene;
    Scale scale;
    [[nodiscard]] bool liquid() const { return scene.simulation.model == Model::liquid; }
    [[nodiscard]] bool grains() const { return scene.simulation.model == Model::grains; }
};

constexpr glm::dvec3 zero(0);
constexpr Range speeds{-1e3, 1e3};
constexpr Range times{0, 1e9};

// clang-format off
void describe_name(std::string& name, const Section& table, std::string_view key, std::string_view help) {
    table.add(name, {.name = key, .initial = "", .range = name_length, .effect = restart, .help = help});
}

/// In a pair every default is automatic, which is the geometric mean of the two materials' values.
template <class Number>
void describe_contact(ContactSettings<Number>& it, const Section& table, bool hooke) {
    const auto initial = [](double value) { return std::is_same_v<Number, double> ? Value(value) : Automatic{}; };
    table.when(!hooke).add(it.restitution, {.name = "restitution", .initial = initial(0.8), .range = {0.01, 1},
        .help = "For hertz: the share of their speed that two grains part with."});
    table.add(it.friction, {.name = "friction", .initial = initial(0.5), .range = {0, 10}, .slider = {0, 1},
        .help = "The coefficient of sliding friction."});
    table.add(it.rolling_friction, {.name = "rolling_friction", .initial = initial(0), .range = {0, 10},
        .slider = {0, 0.5}, .help = "The most torque against rolling, over normal force × reduced "
                "radius. It stands in for grains that are not round."});
    table.add(it.rolling_stiffness, {.name = "rolling_stiffness", .unit = "N/m", .range = {1e-9, 1e15},
        .slider = {1, 1e6}, .logarithmic = true,
        .help = "The spring against rolling. Automatic is the contact's own against sliding."});
    table.add(it.rolling_damping, {.name = "rolling_damping", .unit = "kg/s", .range = {0, 1e12},
        .slider = {0, 1}, .help = "The dashpot against rolling. Automatic is the contact's normal one."});
    table.when(!hooke).add(it.surface_energy, {.name = "surface_energy", .initial = initial(0), .unit = "J/m²",
        .range = {0, 1e4}, .slider = {0, 5}, .help = "For hertz: γ of JKR cohesion, with which "
                "parting takes a force of 3πγ × the reduced radius."});
    const Section linear = table.when(hooke);
    linear.add(it.normal_stiffness, {.name = "normal_stiffness", .initial = initial(1e4), .unit = "N/m",
        .range = {1e-9, 1e15}, .slider = {1e2, 1e7}, .logarithmic = true, .help = "For hooke: the spring against overlap."});
    linear.add(it.tangential_stiffness, {.name = "tangential_stiffness", .unit = "N/m", .range = {1e-9, 1e15},
        .slider = {1e2, 1e7}, .logarithmic = true,
        .help = "For hooke: the spring against sliding. Automatic is 2/7 of the normal one."});
    linear.add(it.normal_damping, {.name = "normal_damping", .initial = initial(100), .unit = "1/s",
        .range = {0, 1e12}, .slider = {0, 1e4}, .help = "For hooke: the dashpot against overlap, over the reduced mass."});
    linear.add(it.tangential_damping, {.name = "tangential_damping", .unit = "1/s", .range = {0, 1e12},
        .slider = {0, 1e4}, .help = "For hooke: the same against sliding. Automatic is half the normal one."});
}

void describe(Material& it, const Section& table, const Context& context) {
    describe_name(it.name, table, "name", "What other entries and --set call this material.");
    table.add(it.density, {.name = "density", .unit = "kg/m³", .range = {1e-3, 1e9},
        .slider = {100, 2e4}, .logarithmic = true, .effect = restart,
        .help = "Mass per volume of one particle. Automatic is what a particle file gives, a liquid's preset's, or else 1000."});
    const bool hooke = !has_moduli(contact_law_of(context.scene));
    const Section grains = table.when(context.grains());
    grains.add(it.contact, {.name = "contact", .effect = restart,
        .help = "The law of grains' contacts, which all materials share. Automatic is another's, or else hertz."});
    grains.when(!hooke).add(it.youngs_modulus, {.name = "youngs_modulus", .initial = 1e7, .unit = "Pa",
        .range = {1e2, 1e18}, .slider = {1e6, 2e11}, .logarithmic = true,
        .help = "For hertz. Stiffer needs shorter steps, and most flows hardly change above 1e7."});
    grains.when(!hooke).add(it.poisson_ratio, {.name = "poisson_ratio", .initial = 0.3, .range = {0, 0.5},
        .help = "For hertz."});
    describe_contact(it, grains, hooke);
    const Section liquid = table.when(context.liquid());
    liquid.add(it.preset, {.name = "preset", .initial = "water", .effect = restart,
        .help = "For a liquid: what its automatic values are taken from."});
    liquid.add(it.viscosity, {.name = "viscosity", .unit = "Pa s", .range = {0, 1e6}, .slider = {1e-3, 30},
        .logarithmic = true, .help = "A liquid's dynamic viscosity."});
    liquid.add(it.surface_tension, {.name = "surface_tension", .unit = "N/m", .range = {0, 1e4}, .slider = {0, 0.5},
        .help = "Against the air. Automatic is the preset's if the spacing is under the capillary length, and else 0."});
    liquid.add(it.clarity, {.name = "clarity", .unit = "m", .range = {1e-6, 1e6}, .slider = {0.005, 5},
        .logarithmic = true, .effect = picture, .help = "The depth of liquid through which white looks like its colour."});
    table.add(it.colour, {.name = "colour", .unit = "sRGB", .range = {0, 1}, .effect = picture,
        .help = "Shown when colouring by material. Automatic is a liquid's preset's, or the next of a palette."});
    table.add(it.visible, {.name = "visible", .initial = true, .effect = picture,
        .help = "Whether particles of this material are drawn."});
}

void describe(PairSettings& it, const Section& table, const Context& context) {
    describe_name(it.name, table, "name", "What --set calls this pair.");
    describe_name(it.first, table, "first", "A material. Where it touches the second, the keys below "
                                            "replace the geometric mean of the two's values.");
    describe_name(it.second, table, "second", "Another material, or the same.");
    describe_contact(it, table, !has_moduli(contact_law_of(context.scene)));
}

void describe_solids(Shape& it, const Section& table, const Scale& scale) {
    const Form form = form_of(it);
    const auto point = [&](auto& field, Form of, std::string_view name, std::string_view help) {
        table.when(form == of || (form == Form::domain && of == Form::box)).add(field, {.name = name, .unit = "m",
            .range = anywhere, .slider = scale.inside, .effect = restart, .help = help});
    };
    const auto length = [&](auto& field, Form of, std::string_view name, std::string_view help) {
        table.when(form == of).add(field, {.name = name, .unit = "m", .range = {of == Form::cone ? 0 : 1e-6, 1e6},
            .slider = {0.01 * scale.length, 0.5 * scale.length}, .effect = restart, .help = help});
    };
    point(it.box_min, Form::box, "box.min", "The low corner of a box. Automatic is the domain's.");
    point(it.box_max, Form::box, "box.max", "Its high corner.");
    point(it.sphere_centre, Form::sphere, "sphere.centre", "The centre of a sphere, instead of a box.");
    length(it.sphere_radius, Form::sphere, "sphere.radius", "Its radius.");
    point(it.cylinder_from, Form::cylinder, "cylinder.from", "The middle of one end of a cylinder.");
    point(it.cylinder_to, Form::cylinder, "cylinder.to", "The middle of its other end.");
    length(it.cylinder_radius, Form::cylinder, "cylinder.radius", "Its radius.");
    point(it.cone_from, Form::cone, "cone.from", "The middle of one end of a cone.");
    point(it.cone_to, Form::cone, "cone.to", "The middle of its other end.");
    length(it.cone_from_radius, Form::cone, "cone.from_radius", "Its radius at the first end.");
    length(it.cone_to_radius, Form::cone, "cone.to_radius", "Its radius at the other.");
}

void describe_plane(Shape& it, const Section& table, const Scale& scale, std::string_view help) {
    const Section plane = table.when(form_of(it) == Form::plane);
    plane.add(it.plane_point, {.name = "plane.point", .unit = "m", .range = anywhere,
        .slider = scale.inside, .effect = restart, .help = "A point of a plane."});
    plane.add(it.plane_normal, {.name = "plane.normal", .range = anywhere, .slider = {-1, 1},
        .effect = restart, .help = help});
}

void describe_file(FileSource& it, const Section& table, std::string_view help) {
    const Section named = table.when(!it.path.empty());
    named.add(it.path, {.name = "file", .initial = "", .range = {0, 4096}, .effect = restart, .help = help});
    named.add(it.scale, {.name = "scale", .initial = 1.0, .range = {1e-12, 1e12},
        .slider = {1e-4, 10}, .logarithmic = true, .effect = restart,
        .help = "Metres per unit of the file: 0.001 for millimetres."});
    named.add(it.rotation, {.name = "rotation", .initial = zero, .unit = "°",
        .range = {-360, 360}, .slider = {-180, 180}, .effect = restart,
        .help = "Turns the file about its origin: about x, then y, then z."});
}

void describe_offset(Shape& it, const Section& table, const Scale& scale, Effect effect) {
    table.add(it.offset, {.name = "offset", .initial = zero, .unit = "m", .range = anywhere,
        .slider = {-scale.length / 2, scale.length / 2}, .effect = effect,
        .help = "Moves the shape, after a file's scale and rotation."});
}

void describe(Interval& it, const Section& table, std::string_view start, std::string_view stop) {
    table.add(it.start, {.name = start, .initial = 0.0, .unit = "s", .range = times, .slider = {0, 30},
        .help = "It is there from this time on."});
    table.add(it.stop, {.name = stop, .unit = "s", .range = times, .slider = {0, 30},
        .help = "And until this time. Automatic is for ever."});
}

void describe_source(Source& it, const Section& table, const Context& context, Effect effect) {
    const Scale& scale = context.scale;
    describe_name(it.name, table, "name", "What --set calls it.");
    describe_name(it.material, table, "material", "The name of a material. If empty, a file's types choose, or else it is the first.");
    table.when(context.liquid()).add(it.spacing, {.name = "spacing", .unit = "m", .range = {2e-6, 2e3},
        .slider = {2e-3 * scale.length, 0.1 * scale.length}, .logarithmic = true, .effect = restart,
        .help = "Between a liquid's particles, instead of a radius. All of a scene's liquids share it."});
    table.when(!context.liquid()).add(it.radius, {.name = "radius", .unit = "m", .range = {1e-6, 1e3},
        .slider = {1e-3 * scale.length, 0.1 * scale.length}, .logarithmic = true, .effect = restart,
        .help = "Of the largest particles. Automatic is a file's, or the largest at which a fill's count fits."});
    table.when(!context.liquid()).add(it.size_ratio, {.name = "size_ratio", .initial = 1.0, .range = {1, 1e3}, .slider = {1, 10},
        .effect = restart, .help = "The largest radius over the smallest."});
    table.when(it.size_ratio > 1).add(it.distribution, {.name = "distribution", .initial = "uniform", .effect = restart,
        .help = "By number, between those two. Lognormal has them three standard deviations from its median."});
    table.when(!it.sieve.values.empty()).add(it.sieve, {.name = "sieve", .initial = Numbers{{}, 2}, .range = {0, 1e3}, .effect = restart,
        .help = "Instead of a radius: rows of [opening in m, share of the mass that passes], from 0 up to 1 or 100."});
    describe_solids(it, table, scale);
    describe_offset(it, table, scale, effect);
    describe_name(it.inside, table.when(!context.scene.walls.empty()), "inside", "The name of a wall that the particles must be inside.");
    table.add(it.velocity, {.name = "velocity", .initial = zero, .unit = "m/s", .range = speeds,
        .slider = {-10, 10}, .effect = effect, .help = "The velocity that the particles start with."});
    table.when(context.grains()).add(it.spin, {.name = "spin", .initial = zero, .unit = "rad/s", .range = {-1e6, 1e6},
        .slider = {-100, 100}, .effect = effect, .help = "The spin that grains start with."});
    table.add(it.jitter, {.name = "jitter", .initial = effect == restart ? 0.01 : 0.1, .range = {0, 0.5}, .effect = restart,
        .help = "Random offset from the lattice on each axis, as a fraction of the radius."});
}

void describe(Fill& it, const Section& table, const Context& context) {
    table.add(it.count, {.name = "count", .range = {0, max_particles}, .slider = {1e3, 8e6},
        .logarithmic = true, .effect = restart, .help = "Exactly this many particles. Automatic is as many as fit."});
    describe_source(it, table, context, restart);
    describe_file(it.file, table, "Instead of a region: a file of particles, or a closed mesh to fill. "
                                  "A relative path starts at the scene's folder.");
    const Section imported = table.when(!it.file.path.empty());
    imported.add(it.file.frame, {.name = "frame", .initial = int64_t{0}, .range = {-1e9, 1e9},
        .slider = {-1, 100}, .effect = restart, .help = "Which frame of a dump: 0 is the first and -1 the last."});
    imported.add(it.repeat, {.name = "repeat", .initial = glm::dvec3(1), .range = {1, 1e4},
        .slider = {1, 16}, .effect = restart, .help = "Copies of the file along each of its axes, side by side."});
    imported.add(it.frozen_types, {.name = "frozen_types", .initial = Numbers{}, .range = {0, 1e9},
        .effect = restart, .help = "The file's types that never move."});
    table.when(!context.liquid()).add(it.frozen, {.name = "frozen", .initial = false, .effect = restart,
        .help = "Whether these particles never move, as in a rough floor."});
    table.add(it.time, {.name = "time", .unit = "s", .range = times, .slider = {0, 30}, .effect = restart,
        .help = "When the particles appear; places that are taken by then stay empty. Automatic "
                "is before the start."});
}

void describe(Emitter& it, const Section& table, const Context& context) {
    table.add(it.mass_rate, {.name = "mass_rate", .unit = "kg/s", .range = {0, 1e12}, .slider = {1e-3, 100},
        .logarithmic = true, .help = "How fast it pours. With no rate, it fills every free place in each frame."});
    table.add(it.count_rate, {.name = "count_rate", .unit = "1/s", .range = {0, 1e12}, .slider = {10, 1e6},
        .logarithmic = true, .help = "The same in particles, instead."});
    table.add(it.count, {.name = "count", .range = {0, 4e9}, .slider = {1e2, 8e6}, .logarithmic = true,
        .help = "It stops after this many. Automatic is never."});
    describe_source(it, table, context, Effect::live);
    describe(it.when, table, "start", "stop");
}

void describe(Sink& it, const Section& table, const Context& context) {
    describe_name(it.name, table, "name", "What --set calls it. It removes each particle whose centre enters it.");
    describe_solids(it, table, context.scale);
    describe_offset(it, table, context.scale, Effect::live);
    describe(it.when, table, "start", "stop");
}

void describe(Wall& it, const Section& table, const Context& context) {
    const Scale& scale = context.scale;
    const Form form = form_of(it);
    describe_name(it.name, table, "name", "What fills, gauges and --set call this wall.");
    describe_name(it.material, table, "material", "What it is made of; the first material if empty.");
    describe_solids(it, table, scale);
    table.when(form == Form::box || form == Form::cylinder || form == Form::cone).add(it.caps, {.name = "caps",
        .initial = "both", .effect = restart,
        .help = "Which ends of a cylinder or cone are closed. A box's are its bottom (from) and top (to)."});
    describe_plane(it, table, scale, "Points to the side where particles are. Every other shape has two sides.");
    describe_file(it.file, table, "A mesh, open or closed: STL or OBJ. A relative path starts at the scene's folder.");
    describe_offset(it, table, scale, Effect::live);
    table.add(it.velocity, {.name = "velocity", .initial = zero, .unit = "m/s", .range = speeds,
        .slider = {-1, 1}, .help = "A steady motion."});
    table.add(it.spin, {.name = "spin", .initial = zero, .unit = "rad/s", .range = {-1e5, 1e5},
        .slider = {-10, 10}, .help = "A steady turn about the pivot; 1 rad/s is 9.55 turns a minute."});
    table.add(it.pivot, {.name = "pivot", .unit = "m", .range = anywhere, .slider = scale.inside, .effect = restart,
        .help = "What it turns about and torque is taken about, before the offset. Automatic is its middle."});
    table.add(it.oscillation, {.name = "oscillation", .initial = zero, .unit = "m", .range = anywhere,
        .slider = {-0.1 * scale.length, 0.1 * scale.length}, .effect = restart, .help = "The amplitude of a sine motion."});
    table.add(it.rocking, {.name = "rocking", .initial = zero, .unit = "°", .range = {-3600, 3600},
        .slider = {-30, 30}, .effect = restart, .help = "The amplitude of a sine turn, as an axis of that length."});
    table.add(it.frequency, {.name = "frequency", .initial = 1.0, .unit = "Hz", .range = {0, 1e6},
        .slider = {0, 30}, .help = "Of both."});
    table.add(it.keyframes, {.name = "keyframes", .initial = Numbers{{}, 7}, .range = {-1e9, 1e9}, .effect = restart,
        .help = "Rows of [time, x, y, z, turn x, y, z], in s, m and ° as for rocking, with straight lines between."});
    table.add(it.belt, {.name = "belt", .initial = zero, .unit = "m/s", .range = speeds, .slider = {-2, 2},
        .help = "A velocity of the surface alone, where it lies along the surface."});
    describe(it.when, table, "appear", "vanish");
    table.add(it.colour, {.name = "colour", .initial = glm::dvec3(0.72, 0.77, 0.84), .unit = "sRGB",
        .range = {0, 1}, .effect = picture, .help = "Of the wall."});
    table.add(it.opacity, {.name = "opacity", .range = {0, 1}, .effect = picture,
        .help = "0 hides it. Automatic is see-through, except for solids and planes that hide nothing."});
}

void describe(Gauge& it, const Section& table, const Context& context) {
    const Scale& scale = context.scale;
    const GaugeNeeds needs = needs_of(it.measure);
    const bool on_wall = needs.feed == Feed::wall;
    describe_name(it.name, table, "name", "The heading of its column.");
    table.add(it.measure, {.name = "measure", .initial = "mass", .effect = restart, .help = "What it measures."});
    describe_name(it.material, table.when(!on_wall), "material", "Counts this material only; all if empty.");
    describe_name(it.wall, table.when(on_wall), "wall", "For force and torque: the name of a wall, or domain for the box.");
    table.when(it.point.has_value()).add(it.point, {.name = "point", .unit = "m", .range = anywhere, .slider = scale.inside,
        .effect = restart, .help = "Where pressure is read, and what a height or a front is measured from."});
    table.when(needs.direction).add(it.direction, {.name = "direction", .initial = glm::dvec3(1, 0, 0),
        .range = anywhere, .slider = {-1, 1}, .effect = restart, .help = "The way that a front advances."});
    describe_solids(it, table.when(!on_wall && !it.point), scale);
    describe_plane(it, table, scale, "For flow: the direction that counts as forward.");
    describe_offset(it, table.when(!on_wall), scale, Effect::live);
    const Spec size{.unit = "m", .range = {1e-6, 1e6}, .slider = {0.01 * scale.length, scale.length}, .logarithmic = true};
    table.when(needs.feed == Feed::moves).add(it.reach, size.as("reach",
        "For flow: only within this distance of the plane's point. Automatic is anywhere."));
    table.when(needs.bin).add(it.bin, size.as("bin",
        "For slope and mixing: the width of a bin. Automatic follows the particles' size."));
    table.add(it.average_from, {.name = "average_from", .initial = 0.0, .unit = "s", .range = times,
        .slider = {0, 30}, .help = "Its mean is over the frames after this time. A change starts the mean again."});
}
// clang-format on

} // namespace

void describe_lists(Scene& scene, std::vector<Parameter>& rows) {
    const Context context{scene, Scale(scene.domain)};
    visit_lists(scene, [&](const char* name, auto& list, size_t /*limit*/) {
        for (size_t i = 0; i < list.size(); ++i) {
            describe(list[i], Section::entry(rows, name, i, list[i].name), context);
        }
    });
}

} // namespace tumble::rows
