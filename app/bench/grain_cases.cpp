// The `chute` and `drum` cases: grains with friction history, on a rough slope and in a turning
// mesh.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/io/scene_file.hpp"
#include "sim/measure.hpp"

#include <format>

namespace tumble {
namespace {

constexpr uint32_t grains_in_chute = 32'000;

/// A closed cylinder about the y axis. Each cap is a fan.
Mesh drum_mesh(int around, int along) {
    const auto at = [&](int step, int ring) {
        const double angle = 2 * std::numbers::pi * (step % around) / around;
        return glm::vec3(0.2 * std::cos(angle), 1.0 * ring / along, 0.2 * std::sin(angle));
    };
    Mesh mesh;
    for (int step = 0; step < around; ++step) {
        for (int ring = 0; ring < along; ++ring) {
            mesh.corners.insert(mesh.corners.end(),
                                {at(step, ring), at(step + 1, ring), at(step, ring + 1),
                                 at(step + 1, ring), at(step + 1, ring + 1), at(step, ring + 1)});
        }
        mesh.corners.insert(mesh.corners.end(), {{0, 0, 0},
                                                 at(step + 1, 0),
                                                 at(step, 0),
                                                 {0, 1, 0},
                                                 at(step, along),
                                                 at(step + 1, along)});
    }
    return mesh;
}

Scene drum_scene(uint32_t particles, Mesh mesh) {
    // Fewer grains fill a shorter stretch of the same drum.
    SceneSource source{"drum",
                       std::format(R"(
        simulation = {{ model = "grains", time_step = 1e-5, frame_time = 1e-3 }}
        domain = {{ min = [-0.21, -0.01, -0.21], max = [0.21, 1.01, 0.21] }}
        material = [{{ density = 2500, youngs_modulus = 1e7, poisson_ratio = 0.3, restitution = 0.8, friction = 0.5 }}]
        wall = [{{ name = "drum", file = "drum", spin = [0, {}, 0] }}]
        particles = [{{ count = {}, radius = 0.00225, size_ratio = 1.5, inside = "drum", box.max = [1, {}, 1] }}])",
                                   12 * 2 * std::numbers::pi / 60, particles, particles / 1e6),
                       {}};
    source.stored["drum#0"] = std::make_shared<Asset>(std::move(mesh));
    return load_scene(source);
}

} // namespace

Scene chute_scene(const fs::path& state, glm::ivec2 copies) {
    const double slope = glm::radians(26.0);
    return load_scene({"chute",
                       std::format(R"(
        simulation = {{ model = "grains", time_step = 1e-4, frame_time = 0.01, gravity = [{}, 0, {}] }}
        domain = {{ min = [0, 0, -1], max = [{}, {}, 40], boundary = ["periodic", "periodic", "open"] }}
        particles = [{{ file = {}, frozen_types = [2], repeat = [{}, {}, 1] }}]
        [[material]]
        contact = "hooke"
        normal_stiffness = 2e5
        normal_damping = 50
        tangential_damping = 0
        friction = 0.5)",
                                   std::sin(slope), -std::cos(slope), 40 * copies.x, 20 * copies.y,
                                   to_text(state.string()), copies.x, copies.y),
                       {}});
}

BenchResult bench_chute(const BenchSetup& setup) {
    const uint32_t copies = setup.particles / grains_in_chute;
    const int along = copies == 32 ? 4 : static_cast<int>(std::sqrt(copies));
    FrameLoop loop(setup.platform, chute_scene(setup.chute_state, {along, copies / along}),
                   setup.sort);
    const auto advance = [&] { loop.advance(); };
    const auto measured = [&] {
        return measure(loop.simulation().download(), loop.simulation().coordinates());
    };
    time_steps(loop, 100, advance);
    const double early_spin = measured().rotational_energy / copies;
    double microseconds = 400 * time_steps(loop, 400, advance);
    const double later_spin = measured().rotational_energy / copies;
    microseconds += 500 * time_steps(loop, 500, advance);
    const double kinetic = measured().kinetic_energy / copies;
    // From LAMMPS in double precision. Lost history gives 1496 for the second, and stale lists
    // 785,700 for the third.
    const bool right =
        std::abs(early_spin / 1571.097 - 1) <= 1e-4 && std::abs(later_spin / 1564.05 - 1) <= 5e-3 &&
        std::abs(kinetic - 785'572) <= 40 && loop.simulation().size() == setup.particles;
    return {{"us", microseconds / 900},
            {"check", right},
            {"rotational_at_100", early_spin},
            {"rotational_at_500", later_spin},
            {"kinetic_at_1000", kinetic},
            {"bytes_per_grain",
             static_cast<double>(setup.platform.device->usage().bytes_in_use) / setup.particles}};
}

BenchResult bench_drum(const BenchSetup& setup) {
    BenchResult result{{"us", 0}, {"check", true}};
    std::optional<SavedRun> settled;
    // The first has 2,000 triangles. The others have 200,000, and take over its grains.
    for (const auto& [name, around, along] :
         {std::tuple("us", 100, 9), {"fine_mesh_us", 400, 249}, {"sliver_mesh_us", 50'000, 1}}) {
        const Scene scene = drum_scene(setup.particles, drum_mesh(around, along));
        if (settled) {
            settled->script = settled->moment.scene = scene;
            settled->particles.wall_contacts.clear();
        }
        FrameLoop loop = settled ? FrameLoop(setup.platform, *settled, setup.sort)
                                 : FrameLoop(setup.platform, scene, setup.sort);
        const auto advance = [&] { loop.advance(); };
        time_steps(loop, settled ? 2000 : 50'000, advance);
        if (!settled) {
            settled = loop.simulation().save();
        }
        result[name] = time_steps(loop, 2000, advance);
        const Particles grains = loop.simulation().download();
        const auto in_drum = [&](const Place& it) {
            const glm::dvec3 at = loop.simulation().coordinates().to_metres(it.point);
            return std::hypot(at.x, at.z) < 0.2 && at.y > 0 && at.y < 1;
        };
        if (std::ranges::count_if(grains.places, in_drum) != setup.particles) {
            result["check"] = false;
        }
    }
    return result;
}

} // namespace tumble
