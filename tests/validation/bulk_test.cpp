// Many grains together, against the laws that experiments give.
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

#include <future>

namespace tumble {
namespace {

using std::numbers::pi;

constexpr double diameter = 0.004;
constexpr double density = 2500;

class Bulk : public testing::Test {
protected:
    void SetUp() override { SKIP_UNLESS_SLOW(); }

    /// Flat-bottomed and round, with a hole that opens when the grains have settled.
    struct Discharge {
        double rate;
        double packing;
    };
    static Discharge discharge(double outlet, double fill) {
        const std::unique_ptr<Device> device = open_device({}).device;
        Simulation simulation(
            *device, scene_from(std::format(R"(
            simulation = {{ model = 'grains', frame_time = 0.02 }}
            domain = {{ min = [-0.1, -0.1, -0.02], max = [0.1, 0.1, {1}], boundary = ['open', 'open', 'open'] }}
            material = [{{ density = {2}, youngs_modulus = 2e7, restitution = 0.6, friction = 0.5 }}]
            wall = [{{ name = 'bin', cylinder = {{ from = [0, 0, 0], to = [0, 0, {1}], radius = 0.09 }}, caps = 'none' }},
                    {{ cone = {{ from = [0, 0, 0], to = [0, 0, 1e-6], from_radius = {0}, to_radius = 0.1 }}, caps = 'none' }},
                    {{ plane = {{ point = [0, 0, 0], normal = [0, 0, 1] }}, vanish = 0.8 }}]
            particles = [{{ radius = {3}, size_ratio = 1.105, inside = 'bin', jitter = 0.1 }}]
            gauge = [{{ measure = 'flow', plane = {{ point = [0, 0, -0.005], normal = [0, 0, -1] }}, average_from = 1.1 }},
                     {{ measure = 'packing', cylinder = {{ from = [0, 0, 0.03], to = [0, 0, 0.15], radius = 0.07 }} }}])",
                                            outlet / 2, fill, density, 1.05 * diameter / 2)));
        run_to_time(simulation, 0.8);
        const double packing = simulation.moment().readings[1].value.x;
        run_to_time(simulation, 2.1);
        return {simulation.moment().readings[0].mean().x, packing};
    }
};

/// Beverloo, Leniger and van de Velde (1961), with their C = 0.58 and k = 1.4.
TEST_F(Bulk, AHopperDischargesAsBeverlooFoundWhateverItsFill) {
    // Small runs leave most of a card idle, so they go side by side.
    const std::array<glm::dvec2, 4> cases{{{0.036, 0.6}, {0.048, 0.6}, {0.06, 0.6}, {0.048, 1.2}}};
    std::vector<std::shared_future<Discharge>> runs;
    runs.reserve(cases.size());
    for (const glm::dvec2 it : cases) {
        runs.push_back(std::async(std::launch::async, discharge, it.x, it.y));
    }
    for (size_t i = 0; i < cases.size(); ++i) {
        const auto [rate, packing] = runs[i].get();
        const double law =
            0.58 * packing * density * std::sqrt(9.81) * std::pow(cases[i].x - 1.4 * diameter, 2.5);
        record("beverloo", i < 3 ? "one fill" : "twice the fill", cases[i].x / diameter, rate, law);
        EXPECT_NEAR(rate / law, 1, 0.15) << cases[i].x;
    }
    EXPECT_NEAR(runs[3].get().rate / runs[1].get().rate, 1, 0.05);
}

/// Janssen (1895): the floor bears m∞ (1 - exp(-m / m∞)), where m∞ is the mass in a height of
/// R / (2 μ K). The wall creeps upwards, so that its friction is fully mobilised, as he assumed.
TEST_F(Bulk, TheLoadOnASilosFloorSaturatesAsJanssenFound) {
    constexpr double radius = 0.04;
    constexpr double friction = 0.3;
    const auto weigh = [&](double height) {
        const std::unique_ptr<Device> device = open_device({}).device;
        Simulation simulation(*device, scene_from(std::format(R"(
            simulation = {{ model = 'grains', frame_time = 0.05 }}
            domain = {{ min = [-0.05, -0.05, 0], max = [0.05, 0.05, {0}] }}
            material = [{{ name = 'grain', density = {1}, youngs_modulus = 2e7, restitution = 0.4 }}, {{ name = 'side', youngs_modulus = 2e7 }}]
            pair = [{{ first = 'grain', second = 'side', friction = {2}, restitution = 0.4 }}]
            wall = [{{ name = 'silo', material = 'side', cylinder = {{ from = [0, 0, 0], to = [0, 0, {0}], radius = {3} }}, caps = 'none' }}]
            particles = [{{ radius = 0.0022, size_ratio = 1.2, inside = 'silo', jitter = 0.1 }}]
            gauge = [{{ measure = 'force', wall = 'domain', average_from = 1.5 }}, {{ measure = 'mass' }},
                     {{ measure = 'packing', cylinder = {{ from = [0, 0, 0.01], to = [0, 0, 0.04], radius = {3} }} }}]
            event = [{{ time = 0.9, set.wall.silo.belt = [0, 0, 0.003] }}])",
                                                              height, density, friction, radius)));
        run_to_time(simulation, 2);
        return simulation.moment().readings;
    };
    std::vector<std::future<std::vector<Reading>>> runs;
    for (const double height : {0.1, 0.2, 0.4, 0.8, 1.4, 2.0}) {
        runs.push_back(std::async(std::launch::async, weigh, height));
    }
    std::vector<glm::dvec2> loads;
    double packing = 0;
    for (auto& run : runs) {
        const std::vector<Reading> readings = run.get();
        loads.emplace_back(readings[1].value.x, -readings[0].mean().z / 9.81);
        packing = readings[2].value.x;
    }
    const double limit = (loads[4].y + loads[5].y) / 2;
    const double ratio =
        radius / (2 * friction) * (pi * radius * radius * packing * density) / limit;
    record("figures", "Janssen's K", 0, ratio);
    EXPECT_LT(loads.back().y, 0.3 * loads.back().x);
    for (const glm::dvec2 load : loads) {
        const double law = limit * (1 - std::exp(-load.x / limit));
        record("janssen", "floor", load.x, load.y, law);
        EXPECT_NEAR(load.y / law, 1, 0.12) << load.x;
    }
}

TEST_F(Bulk, FrictionlessGrainsPackToRandomClosePacking) {
    const std::unique_ptr<Device> device = open_device({}).device;
    Simulation simulation(*device, scene_from(R"(
        simulation = { model = 'grains', frame_time = 0.05 }
        domain = { min = [0, 0, 0], max = [0.1, 0.1, 0.4], boundary = ['periodic', 'periodic', 'wall'] }
        material = [{ density = 2500, youngs_modulus = 5e7, restitution = 0.3, friction = 0 }]
        particles = [{ radius = 0.004, size_ratio = 1.5, box.max = [0.1, 0.1, 0.01], jitter = 0.2, frozen = true },
                     { radius = 0.002, jitter = 0.2 }]
        gauge = [{ measure = 'packing', box = { min = [0, 0, 0.03], max = [0.1, 0.1, 0.09] } }])"));
    run_to_time(simulation, 1.5);
    record("figures", "frictionless packing", 0, simulation.moment().readings[0].value.x);
    EXPECT_NEAR(simulation.moment().readings[0].value.x, 0.64, 0.02);
}

} // namespace
} // namespace tumble
