// The `spheres` model against analytic answers.
#include "sim/errors.hpp"
#include "sim/measure.hpp"
#include "sim/models.hpp"
#include "sim/simulation.hpp"
#include "sim/spheres/law.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/scenes.hpp"

#include <numbers>

namespace tumble {
namespace {

ON_EACH_BACKEND(Spheres);

constexpr double radius = 0.05;

Scene empty_space() {
    Scene scene = default_scene();
    scene.domain.min = glm::dvec3(-1);
    scene.domain.max = glm::dvec3(1);
    scene.simulation.gravity = glm::dvec3(0);
    scene.simulation.time_step = 2e-5;
    scene.spheres.damping = 0;
    scene.spheres.shear = 0;
    return scene;
}

double mass_in(const Scene& scene) {
    return scene.materials[0].density.value_or(default_density) * sphere_volume(radius);
}
double spring_in(const Scene& scene) { return scene.spheres.stiffness * 2 * radius; }

struct State {
    std::vector<glm::dvec3> positions;
    std::vector<glm::dvec3> velocities;
    Measurements measured;
};

State run_for(Device& device, const Scene& scene, double seconds) {
    Simulation simulation(device, scene);
    run_to_time(simulation, seconds);
    const Particles particles = in_id_order(simulation.download());
    State state{{}, {}, measure(particles, simulation.coordinates())};
    for (uint32_t id = 0; id < particles.size(); ++id) {
        state.positions.push_back(simulation.coordinates().to_metres(particles.places[id].point));
        state.velocities.emplace_back(particles.motions[id].velocity);
    }
    return state;
}

TEST_P(Spheres, FreeFallFollowsTheIntegrator) {
    Scene scene = empty_space();
    scene.simulation.gravity = {1, 2, -9};
    scene.simulation.time_step = 1e-3;
    scene.fills = {one_sphere({0, 0, 0.5}, radius)};
    const State state = run_for(device(), scene, 0.3);
    EXPECT_LT(glm::distance(state.velocities[0], 0.3 * scene.simulation.gravity), 1e-4);
    // Semi-implicit Euler falls g t (t + dt) / 2.
    EXPECT_LT(glm::distance(state.positions[0],
                            glm::dvec3(0, 0, 0.5) + 0.15 * 0.301 * scene.simulation.gravity),
              1e-5);
}

TEST_P(Spheres, DragDecaysSpeedExponentially) {
    Scene scene = empty_space();
    scene.simulation.time_step = 1e-3;
    scene.spheres.drag = 3;
    scene.fills = {one_sphere({0, 0, 0}, radius, {1, 0, 0})};
    EXPECT_NEAR(run_for(device(), scene, 0.5).velocities[0].x, std::exp(-1.5), 1e-4);
}

TEST_P(Spheres, EveryWallReturnsItsShareOfTheNormalSpeed) {
    for (int face = 0; face < 6; ++face) {
        Scene scene = empty_space();
        scene.simulation.time_step = 1e-3;
        scene.spheres.wall_restitution = 0.3;
        glm::dvec3 velocity(0.1);
        velocity[face / 2] = face % 2 == 0 ? -4 : 4;
        scene.fills = {one_sphere({0, 0, 0}, radius, velocity)};
        velocity[face / 2] *= -0.3;
        EXPECT_LT(glm::distance(run_for(device(), scene, 0.3).velocities[0], velocity), 1e-6)
            << face;
    }
}

TEST_P(Spheres, HeadOnRestitutionIsTheDampedOscillators) {
    for (const double damping : {0.0, 0.04, 0.3}) {
        Scene scene = empty_space();
        scene.spheres.damping = damping;
        scene.spheres.shear = 0.5; // Must play no part.
        scene.fills = {one_sphere({-0.06, 0, 0}, radius, {0.5, 0, 0}),
                       one_sphere({0.06, 0, 0}, radius, {-0.5, 0, 0})};
        const double ratio = damping / std::numbers::sqrt2; // With the reduced mass m / 2.
        const double restitution =
            std::exp(-std::numbers::pi * ratio / std::sqrt(1 - ratio * ratio));
        const State state = run_for(device(), scene, 0.1);
        EXPECT_NEAR(state.velocities[1].x - state.velocities[0].x, restitution, 2e-3) << damping;
    }
}

TEST_P(Spheres, UnequalSpheresKeepMomentumAndEnergy) {
    Scene scene = empty_space();
    scene.fills = {one_sphere({-0.2, 0, 0}, 2 * radius, {1, 0, 0}), one_sphere({0, 0, 0}, radius)};
    const State state = run_for(device(), scene, 0.15);
    EXPECT_NEAR(state.velocities[0].x, 7.0 / 9, 1e-3); // An elastic collision at masses 8 to 1.
    EXPECT_NEAR(state.velocities[1].x, 16.0 / 9, 1e-3);
}

TEST_P(Spheres, AStackSagsByWeightOverSpring) {
    Scene scene = empty_space();
    scene.simulation.gravity = {0, 0, -9.81};
    scene.simulation.time_step = 1e-4;
    scene.spheres.damping = 0.5;
    for (int i = 0; i < 3; ++i) {
        scene.fills.push_back(one_sphere({0, 0, -1 + (2 * i + 1) * radius}, radius));
    }
    const State state = run_for(device(), scene, 1);
    const double sag = mass_in(scene) * 9.81 / spring_in(scene);
    EXPECT_NEAR(2 * radius - (state.positions[2].z - state.positions[1].z), sag, 0.01 * sag);
    EXPECT_NEAR(2 * radius - (state.positions[1].z - state.positions[0].z), 2 * sag, 0.02 * sag);
}

TEST_P(Spheres, AttractionHoldsAPairWhereItBalancesTheSpring) {
    Scene scene = empty_space();
    scene.simulation.time_step = 1e-4;
    scene.spheres.damping = 0.5;
    scene.spheres.attraction = 0.1;
    scene.fills = {one_sphere({-0.051, 0, 0}, radius, {0.05, 0, 0}),
                   one_sphere({0.051, 0, 0}, radius, {-0.05, 0, 0})};
    const State state = run_for(device(), scene, 0.5);
    EXPECT_NEAR(state.positions[1].x - state.positions[0].x, 2 * radius / 1.1, 1e-5);
}

TEST(SpheresLaw, ShearOpposesSlidingOnly) {
    const Contact contact{.reach = 1, .spring = 0, .dashpot = 0, .shear = 3, .attraction = 0};
    EXPECT_EQ(contact_acceleration(contact, {1, 0, 0}, 0.9F, {5, 2, -1}), glm::vec3(0, 6, -3));
}

TEST_P(Spheres, TwoAtOnePointPart) {
    const Coordinates coordinates = Coordinates::spanning(glm::dvec3(-1), glm::dvec3(1));
    const Particles twins{{{glm::ivec3(0), 0}, {glm::ivec3(0), 0}},
                          {{glm::vec3(0), 0}, {glm::vec3(0), 1}},
                          {{radius, 2}}};
    const auto solver = make_solver(device(), {&twins, coordinates});
    solver->step({empty_space(), {}, 1e-3, 0, {}}, 20, SortMethod::incremental);
    const Particles after = solver->download();
    EXPECT_FALSE(solver->fault());
    EXPECT_GT(glm::distance(coordinates.to_metres(after.places[0].point),
                            coordinates.to_metres(after.places[1].point)),
              2 * radius);
    EXPECT_EQ(after.motions[0].velocity, -after.motions[1].velocity);
}

TEST_P(Spheres, TheBallMovesAtItsTopSpeedAndKnocksASphereAwayAtTwiceThat) {
    Scene scene = empty_space();
    scene.ball = {.radius = 0.2, .position = {-0.5, 0, 0}, .orbit = 0, .period = 1, .max_speed = 1};
    scene.fills = {one_sphere({0, 0, 0}, radius)};
    Simulation simulation(device(), scene);
    simulation.set("ball.position", glm::dvec3(0.7, 0, 0));
    run_to_frame(simulation, 40);
    EXPECT_NEAR(simulation.moment().ball.centre.x, -0.1, 1e-9);
    EXPECT_NEAR(simulation.download().motions[0].velocity.x, 2, 0.01);
}

TEST_P(Spheres, TheSameTankBehavesAlikeAtThreeWidths) {
    std::vector<Measurements> results;
    for (const double width : {0.84, 3.6, 4.0}) {
        // Scaling lengths, gravity and stiffness together leaves the motion the same shape.
        Scene scene = default_scene(1, 1);
        scene.domain.min = glm::dvec3(0);
        scene.domain.max = glm::dvec3(width);
        scene.simulation.gravity *= width;
        scene.spheres.stiffness *= width * width;
        scene.fills[0].radius = width / 40;
        scene.fills[0].box_max = glm::dvec3(0.5, 0.5, 0.8) * width;
        results.push_back(run_for(device(), scene, 1.5).measured);
        results.back().mean_position /= width;
    }
    EXPECT_LT(results[0].mean_position.z, 0.15);
    for (const Measurements& result : results) {
        EXPECT_NEAR(result.mean_position.z, results[0].mean_position.z, 0.003);
    }
}

TEST_P(Spheres, APileComesToRestAtTheLongestAcceptedStep) {
    for (const auto& [damping, shear] :
         {std::pair(0.04, 0.2), {0.3, 0.0}, {0.02, 1.0}, {1.0, 1.0}}) {
        Scene scene = default_scene(1, 1);
        scene.domain.min = glm::dvec3(0);
        scene.domain.max = {0.4, 0.4, 0.8};
        scene.spheres = {.stiffness = 1e5,
                         .damping = damping,
                         .shear = shear,
                         .attraction = 0,
                         .drag = 0,
                         .wall_restitution = 0.5};
        scene.fills[0].radius = 0.024;
        scene.fills[0].jitter = 0.2;
        const double step = 0.999 * longest_stable_step(scene, plan_scene(scene).kinds);
        scene.simulation.time_step = step;
        scene.simulation.frame_time = 50 * step;
        EXPECT_LT(run_for(device(), scene, 5).measured.max_speed, 0.3) << damping << ' ' << shear;
    }
}

TEST_P(Spheres, OutrunningTheStepStopsTheRunAndNamesIt) {
    Scene scene = empty_space();
    scene.simulation.time_step = 1e-3;
    scene.fills = {one_sphere({0, 0, 0}, radius, {150, 0, 0})};
    EXPECT_THROW(run_for(device(), scene, 0.01), InstabilityError);
    scene.simulation.time_step.reset();
    EXPECT_NO_THROW(run_for(device(), scene, 0.01));
}

TEST_P(Spheres, ARefusedChangeLeavesTheSimulationAsItWas) {
    Simulation simulation(device(), small_demo(100, {"simulation.time_step=0.001"}));
    EXPECT_THROW(simulation.set("spheres.stiffness", 1e8), ParameterError);
    EXPECT_THROW(simulation.set("particles.0.count", int64_t{5}), ParameterError);
    EXPECT_EQ(simulation.scene().spheres.stiffness, small_demo(100).spheres.stiffness);
}

/// The tolerance that docs/architecture.md states.
TEST(Backends, AgreeOnPositionsOverAShortRunAndOnThePileOverALongOne) {
    SKIP_WITHOUT_CUDA();
    const auto cpu = open_device({.backend = Backend::cpu}).device;
    const auto cuda = open_device({.backend = Backend::cuda}).device;
    Scene scene = default_scene(1, 1);
    scene.fills[0].radius = 0.025;
    scene.fills[0].box_max = {0, 0, 1};
    scene.simulation.time_step = 1e-3;
    const State first = run_for(*cpu, scene, 0.1);
    const State second = run_for(*cuda, scene, 0.1);
    std::vector<double> errors;
    errors.reserve(first.positions.size());
    for (size_t id = 0; id < first.positions.size(); ++id) {
        errors.push_back(glm::distance(first.positions[id], second.positions[id]) / 0.025);
    }
    std::ranges::sort(errors);
    RecordProperty("median_error", std::to_string(1e6 * errors[errors.size() / 2]) + "e-6");
    RecordProperty("worst_error", std::to_string(errors.back()));
    EXPECT_LT(errors[errors.size() / 2], 1e-4);
    EXPECT_LT(errors.back(), 0.01);
    const double height = run_for(*cpu, scene, 3).measured.mean_position.z;
    EXPECT_NEAR(run_for(*cuda, scene, 3).measured.mean_position.z, height, 0.02 * height);
}

} // namespace
} // namespace tumble
