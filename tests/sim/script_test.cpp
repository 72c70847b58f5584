// Events, tools, drops and rewinding: whatever is done to a run, its script must repeat it.
#include "app/io/scene_text.hpp"
#include "app/workbench/timeline.hpp"
#include "sim/measure.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/scenes.hpp"

#include <random>
#include <ranges>

namespace tumble {
namespace {

ON_EACH_BACKEND(Script);

Fill ball_of_spheres(glm::dvec3 centre, double radius) {
    Fill fill = default_scene(1, 1).fills[0];
    fill.radius = radius;
    fill.sphere_centre = centre;
    fill.sphere_radius = 0.25;
    return fill;
}

TEST_P(Script, AnEventActsFromTheFirstFrameNotBeforeItsTime) {
    Simulation simulation(
        device(), scene_from("[simulation]\ngravity = [0, 0, 0]\n"
                             "[[particles]]\nradius = 0.05\ncount = 1\n"
                             "[[event]]\ntime = 0.07\nset.simulation.gravity = [0, 0, 0]\n"
                             "[[event]]\ntime = 0.025\nset = {'simulation.gravity' = [0, 0, 10]}"));
    run_to_frame(simulation, 10);
    EXPECT_NEAR(simulation.download().motions[0].velocity.z, 10 * (0.07 - 0.03), 1e-5);
}

TEST_P(Script, RandomEditsDropsAndRewindsReplayToTheSameBits) {
    for (uint32_t seed = 0; seed < 6; ++seed) {
        std::mt19937 random(seed);
        const auto point = [&] {
            return glm::dvec3(random_vector(seed, random())) * 0.5 + glm::dvec3(0, 0, 0.6);
        };
        Scene scene = small_demo(500);
        scene.events = {{0.2, "spheres.drag", 0.5}, {0.5, "ball.radius", 0.2}};
        Simulation live(device(), scene);
        Timeline timeline(device());
        timeline.start(live);
        for (int action = 0; action < 60; ++action) {
            const uint32_t choice = random() % 12;
            if (choice == 0) {
                timeline.restore(
                    timeline.size() - 1 - random() % std::min<size_t>(timeline.size(), 3), live);
                timeline.forget_after(live.frame());
            } else if (choice == 1) {
                live.drop(ball_of_spheres(point(), random() % 2 == 0 ? 0.05 : live.radii().y));
            } else if (choice == 2) {
                live.set("spheres.stiffness", 1e5 + static_cast<double>(random() % 300'000));
            } else if (choice < 5) {
                live.set({{"tool.mode", std::string(name_of(static_cast<ToolMode>(random() % 4)))},
                          {"tool.position", point()}});
            } else if (choice == 5) {
                live.step(1);
                live.set("ball.position", point());
            }
            run_to_frame(live, live.frame() + 1);
            timeline.record(live);
        }
        Simulation replay(device(), scene_from(scene_text(live.script())));
        run_to_frame(replay, live.frame());
        EXPECT_EQ(replay.size(), live.size());
        EXPECT_EQ(state_hash(replay.download()), state_hash(live.download())) << seed;
    }
}

TEST_P(Script, ADropOverlapsNothingAndGetsNewIds) {
    Simulation simulation(device(), small_demo(3000));
    run_to_frame(simulation, 60);
    simulation.drop(ball_of_spheres({0, 0, 0.35}, 0.02));
    EXPECT_GT(simulation.size(), 3100U);
    EXPECT_EQ(in_id_order(simulation.download()).motions.back().id, simulation.size() - 1);
    for (const ContactPair& pair : simulation.solver().contacts({})) {
        ASSERT_EQ(pair.own < 3000, pair.other < 3000);
    }
}

TEST_P(Script, EachToolGivesTheMotionThatItsNameSays) {
    const auto velocity_under = [&](ToolMode mode) {
        Scene scene = default_scene();
        scene.simulation.gravity = glm::dvec3(0);
        scene.tool = {mode, {0, 0, 1}, 0.5, 1, 500};
        scene.fills = {one_sphere({0.2, 0, 1}, 0.01)};
        Simulation simulation(device(), scene);
        run_to_frame(simulation, 4);
        return simulation.download().motions[0].velocity;
    };
    EXPECT_EQ(velocity_under(ToolMode::none), glm::vec3(0));
    EXPECT_LT(glm::distance(velocity_under(ToolMode::push), glm::vec3(1, 0, 0)), 0.01);
    EXPECT_LT(glm::distance(velocity_under(ToolMode::stir), glm::vec3(0, 0.4, 0)), 0.04);
    EXPECT_LT(velocity_under(ToolMode::grab).x, 0);
}

TEST_P(Script, GrabbingCarriesAHandfulAgainstGravity) {
    Scene scene = default_scene();
    scene.tool.mode = ToolMode::grab;
    scene.tool.position = {0, 0, 0.3};
    scene.fills = {ball_of_spheres(scene.tool.position, 0.03)};
    Simulation simulation(device(), scene);
    run_to_frame(simulation, 1);
    simulation.set("tool.position", glm::dvec3(0.5, 0, 1.5));
    run_to_frame(simulation, 100);
    EXPECT_LT(glm::distance(measure(simulation.download(), simulation.coordinates()).mean_position,
                            {0.5, 0, 1.5}),
              0.05);
}

TEST_P(Script, StatisticsEqualSumsOnTheHost) {
    Simulation simulation(device(), small_demo(40'000));
    run_to_frame(simulation, 2);
    const Statistics got = simulation.solver().statistics({0, 0, -9.81});
    const Particles particles = simulation.download();
    const Measurements expected = measure(particles, simulation.coordinates());
    EXPECT_NEAR(got.kinetic_energy / expected.kinetic_energy, 1, 1e-5);
    EXPECT_NEAR(got.potential_energy / (expected.mass * 9.81 * expected.mean_position.z), 1, 1e-5);

    std::map<uint32_t, uint32_t> occupancy;
    const HashGrid grid = simulation.solver().grid();
    for (const Place& place : particles.places) {
        ++occupancy[grid.key(grid.subcell(place.point))];
    }
    EXPECT_EQ(got.occupied_cells, occupancy.size());
    EXPECT_EQ(got.fullest_cell, std::ranges::max(occupancy | std::views::values));
}

TEST_P(Script, TheTimelineKeepsToItsBudgetWithoutAllocating) {
    Simulation simulation(device(), small_demo(100));
    Timeline timeline(device());
    timeline.set_budget(100'000);
    timeline.start(simulation);
    const uint64_t allocations = device().usage().allocations;
    while (simulation.frame() < 701) {
        run_to_frame(simulation, simulation.frame() + 1);
        timeline.record(simulation);
    }
    EXPECT_LE(timeline.bytes(), 100'000U);
    EXPECT_EQ(device().usage().allocations, allocations);
    EXPECT_EQ(timeline.frame_of(timeline.size() - 1), 701U);
    EXPECT_LT(timeline.frame_of(0), 150U);
}

} // namespace
} // namespace tumble
