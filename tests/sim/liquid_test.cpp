// Liquids among walls, sources and each other.
#include "sim/liquid/liquid.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

#include <random>

namespace tumble {
namespace {

ON_EACH_BACKEND(LiquidRuns);

constexpr const char* tank = "simulation = { model = 'liquid', frame_time = 0.02 }\n"
                             "domain = { min = [-0.15, -0.15, 0], max = [0.15, 0.15, 0.4] }\n";

/// Of one thickness of triangles, 0.1 m in radius, from z = 0.05 to 0.35.
Mesh cup() {
    const auto at = [](int step, float z) {
        const double angle = std::numbers::pi * (step % 24) / 12;
        return glm::vec3(0.1 * std::cos(angle), 0.1 * std::sin(angle), z);
    };
    Mesh mesh;
    for (int i = 0; i < 24; ++i) {
        mesh.corners.insert(mesh.corners.end(), {{0, 0, 0.05},
                                                 at(i, 0.05F),
                                                 at(i + 1, 0.05F),
                                                 at(i, 0.05F),
                                                 at(i + 1, 0.05F),
                                                 at(i, 0.35F),
                                                 at(i + 1, 0.05F),
                                                 at(i + 1, 0.35F),
                                                 at(i, 0.35F)});
    }
    return mesh;
}

/// The cloud is so dense that its rows run from some tens of neighbours to several hundred.
TEST_P(LiquidRuns, TheFirstStepIsTheLawSummedOverAllPairs) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit(-1, 1);
    std::string csv = "x,y,z,vx,vy,vz\n";
    for (int i = 0; i < 900; ++i) {
        for (int column = 0; column < 6; ++column) {
            csv += std::format("{}{}", (column < 3 ? 0.033 : 0.1) * unit(random),
                               column < 5 ? ',' : '\n');
        }
    }
    for (const std::string tension : {"0", "0.07"}) {
        Simulation simulation(
            device(),
            scene_with(R"(
            simulation = { model = 'liquid', gravity = [0, 0, 0] }
            domain = { min = [-0.2, -0.2, -0.2], max = [0.2, 0.2, 0.2] }
            material = [{ viscosity = 2 }])",
                       csv, {"particles.0.spacing=0.01", "material.0.surface_tension=" + tension}));
        const LiquidLaw law = make_liquid_law(simulation.scene(), 0.005);
        const Fluid fluid = fluids_of(simulation.scene(), 0.005)[0];
        const std::vector<Seen> before = look_at(simulation);
        run_to_step(simulation, 1);
        const std::vector<Seen> after = look_at(simulation);
        for (size_t i = 0; i < before.size(); ++i) {
            Gathered sum;
            for (const Seen& other : before) {
                law.meet(fluid, other.position - before[i].position,
                         other.velocity - before[i].velocity, 0, 0, sum);
            }
            ASSERT_TRUE(within(1e-3, after[i].velocity - before[i].velocity,
                               glm::dvec3(sum.force) * (simulation.time_step() / fluid.density)))
                << i << ' ' << tension;
        }
    }
}

TEST_P(LiquidRuns, AThinCupHoldsItsWaterAtRestAndShakenAndFeelsItsWeight) {
    for (const std::string motion : {"", "oscillation = [0.015, 0, 0.005]\nfrequency = 4"}) {
        Simulation simulation(device(), scene_with(tank + std::string(R"(
            particles = [{ spacing = 0.016, inside = 'cup', box.max = [1, 1, 0.15] }]
            gauge = [{ measure = 'force', wall = 'cup', average_from = 0.5 }, { measure = 'mass' }]
            [[wall]]
            name = 'cup'
            file = 'mesh'
            )") + motion,
                                                   "", {}, cup()));
        run_to_time(simulation, 1.5);
        for (const Seen& it : look_at(simulation)) {
            ASSERT_LT(std::hypot(it.position.x, it.position.y), 0.1) << motion;
            ASSERT_GT(it.position.z, 0.05) << motion;
        }
        const std::vector<Reading>& readings = simulation.moment().readings;
        EXPECT_NEAR(readings[0].mean().z / (-9.81 * readings[1].value.x), 1, 0.02) << motion;
    }
}

TEST_P(LiquidRuns, AFillOverASolidAndAnotherFillStartsWithNoBurst) {
    Simulation simulation(device(), scene_from(tank + std::string(R"(
        wall = [{ sphere = { centre = [0, 0, 0.05], radius = 0.07 } }]
        particles = [{ spacing = 0.02, box.max = [0.15, 0.15, 0.1] }, { spacing = 0.02, box.max = [0.15, 0.15, 0.2] }])")));
    EXPECT_NEAR(simulation.size() * 8e-6, 0.018 - sphere_volume(0.075), 4e-4);
    for (int frame = 1; frame <= 15; ++frame) {
        run_to_time(simulation, 0.02 * frame);
        ASSERT_LT(measure(simulation.download(), simulation.coordinates()).max_speed, 0.6) << frame;
    }
}

TEST_P(LiquidRuns, WaterFallsFreelyFromACeilingAndAlongAWallAndLandsWithNoGap) {
    Simulation simulation(
        device(),
        scene_from(tank +
                   std::string("particles = [{ spacing = 0.01, box.min = [0.1, 0.1, 0.36] }]")));
    const auto height = [&] {
        return measure(simulation.download(), simulation.coordinates()).mean_position.z;
    };
    run_to_time(simulation, 0.2);
    EXPECT_NEAR(0.38 - height(), 9.81 * 0.02, 0.004);
    run_to_time(simulation, 2);
    EXPECT_NEAR(height(), 0.005, 0.002);
}

TEST_P(LiquidRuns, TheDenserOfTwoLiquidsEndsBelowAndBothBearOnTheFloor) {
    const std::string scene = R"(
        simulation = { model = 'liquid', frame_time = 0.05 }
        domain = { min = [0, 0, 0], max = [0.4, 0.12, 0.4], boundary = ['wall', 'periodic', 'wall'] }
        material = [{ viscosity = 1 }, { name = 'heavy', density = 3000, viscosity = 2 }]
        particles = [{ material = 'heavy', spacing = 0.02, box.max = [0.2, 1, 0.24] }, { spacing = 0.02, box.max = [0.4, 1, 0.24] }]
        gauge = [{ measure = 'pressure', point = [0.2, 0.06, 0], average_from = 2 },
                 { measure = 'mass', material = 'heavy', box.min = [0, 0, 0.16] }])";
    Simulation simulation(device(), scene_from(scene));
    run_to_time(simulation, 3);
    EXPECT_NEAR(simulation.moment().readings[0].mean().x / (4000 * 9.81 * 0.12), 1, 0.04);
    EXPECT_LT(simulation.moment().readings[1].value.x, 0.2); // Of 17 kg.
    // Neither has swollen or shrunk.
    EXPECT_NEAR(measure(simulation.download(), simulation.coordinates()).mean_position.z, 0.12,
                0.003);
    EXPECT_THROW(scene_from(scene, {"material.heavy.density=3100"}), InputError);
    EXPECT_THROW(scene_from(scene, {"particles.1.spacing=0.021"}), InputError);
}

TEST_P(LiquidRuns, PouringRepeatsResumesAndExportsWithoutLoss) {
    const ScratchFolder folder;
    const auto hash_after = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"run", "--backend", std::string(name_of(GetParam())),
                                     "--report", folder / "report.json"});
        EXPECT_TRUE(succeeds(run_tumble(words)));
        return folder.json("report.json")["state_hash"].get<std::string>();
    };
    const std::string unbroken =
        hash_after({"pour", "--frames", "8", "--export", folder / "end.csv"});
    EXPECT_GT(folder.json("report.json")["emitted"], 800);
    EXPECT_TRUE(folder.read("end.csv").starts_with("id,x,y,z,vx,vy,vz,density,pressure,"));
    hash_after({"pour", "--steps", "500", "--sort", "thrust", "--checkpoint", folder / "saved"});
    EXPECT_EQ(hash_after({"--resume", folder / "saved", "--frames", "8"}), unbroken);
    const std::string again =
        folder.write("again.toml", "simulation.model = 'liquid'\ndomain = { min = [-0.08, -0.08, "
                                   "0], max = [0.08, 0.08, 0.17] }\n"
                                   "particles = [{ file = 'end.csv' }]");
    EXPECT_EQ(hash_after({again, "--frames", "0"}), unbroken);
}

} // namespace
} // namespace tumble
