// Liquids against theory and experiment.
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace tumble {
namespace {

using std::numbers::pi;

ON_EACH_BACKEND(Liquids);

double reading(const Simulation& simulation, size_t gauge) {
    return simulation.moment().readings.at(gauge).value.x;
}

double top_speed(Simulation& simulation) {
    return measure(simulation.download(), simulation.coordinates()).max_speed;
}

/// Straight lines between the samples, which are times and values.
double value_at(const std::vector<glm::dvec2>& samples, double time) {
    const auto next =
        std::ranges::lower_bound(samples.begin() + 1, samples.end() - 1, time, {}, &glm::dvec2::x);
    return glm::mix(next[-1].y, next->y, (time - next[-1].x) / (next->x - next[-1].x));
}

TEST_P(Liquids, StillWaterStaysStillWithThePressureOfItsDepth) {
    Simulation simulation(device(), scene_from(R"(
        simulation = { model = 'liquid', frame_time = 0.1 }
        domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.8] }
        particles = [{ spacing = 0.05, box.max = [0.4, 0.4, 0.7] }]
        gauge = [{ measure = 'pressure', point = [0.2, 0.2, 0] }, { measure = 'height', point = [0.03, 0.2, 0] },
                 { measure = 'force', wall = 'domain' }, { measure = 'pressure', point = [0.2, 0.2, 0.8] }])"));
    const double bottom = 1000 * 9.81 * 0.7;
    for (int tenth = 0; tenth <= 100; ++tenth) {
        run_to_time(simulation, 0.1 * tenth);
        record("still", "bottom", simulation.time(), reading(simulation, 0), bottom);
        ASSERT_NEAR(reading(simulation, 0) / bottom, 1, 0.02) << simulation.time();
        ASSERT_LT(top_speed(simulation), 0.02 * std::sqrt(9.81 * 0.7)) << simulation.time();
    }
    EXPECT_NEAR(reading(simulation, 1), 0.7, 0.035);
    EXPECT_TRUE(within(1e-3, simulation.moment().readings[2].mean(), {0, 0, -bottom * 0.16}));
    EXPECT_EQ(reading(simulation, 3), 0);
    // No gap: the lowest layer is half a spacing from the floor.
    const std::vector<Seen> all = look_at(simulation);
    EXPECT_NEAR(std::ranges::count_if(all, [](const Seen& it) { return it.position.z < 0.04; }), 64,
                8);
}

TEST_P(Liquids, PoiseuilleFlowHasItsProfile) {
    Simulation simulation(device(), scene_from(R"(
        simulation = { model = 'liquid', frame_time = 0.1, gravity = [0.01, 0, 0] }
        domain = { min = [0, 0, 0], max = [0.006, 0.006, 0.02], boundary = ['periodic', 'periodic', 'wall'] }
        liquid = { artificial_viscosity = 0 }
        material = [{ viscosity = 0.1, surface_tension = 0 }]
        particles = [{ spacing = 0.001, jitter = 0 }])"));
    run_to_time(simulation, 3);
    const double peak = 0.01 * 0.02 * 0.02 / 8e-4;
    for (const Seen& it : look_at(simulation)) {
        const double theory = 0.01 * it.position.z * (0.02 - it.position.z) / 2e-4;
        record("poiseuille", "particles", 1e3 * it.position.z, 1e3 * it.velocity.x, 1e3 * theory);
        ASSERT_NEAR(it.velocity.x, theory, 0.03 * peak) << it.position.z;
    }
}

/// Rayleigh (1879): the lowest mode has ω² = 8σ / (ρ R³).
TEST_P(Liquids, ADropOscillatesWithRayleighsPeriod) {
    constexpr double spacing = 5e-4;
    std::string csv = "x,y,z,vx,vy,vz\n";
    for (int site = 0; site < 8000; ++site) {
        const glm::dvec3 at =
            (glm::dvec3(glm::ivec3(site % 20, site / 20 % 20, site / 400)) - 9.5) * spacing;
        csv += glm::length(at) < 9 * spacing ? std::format("{},{},{},{},{},{}\n", at.x, at.y, at.z,
                                                           -4 * at.x, -4 * at.y, 8 * at.z)
                                             : "";
    }
    Simulation simulation(device(), scene_with(R"(
        simulation = { model = 'liquid', frame_time = 0.001, gravity = [0, 0, 0] }
        domain = { min = [-0.01, -0.01, -0.01], max = [0.01, 0.01, 0.01] }
        material = [{ preset = 'water' }])",
                                               csv, {"particles.0.spacing=5e-4"}));
    const double radius = spacing * std::cbrt(simulation.size() / sphere_volume(1));
    const double period = 2 * pi * std::sqrt(1000 * std::pow(radius, 3) / (8 * 0.072));
    std::vector<double> crossings;
    std::array<double, 3> swings{}; // The largest in each half period.
    for (double last = 0; crossings.size() < 3 && simulation.time() < 3 * period;) {
        run_to_time(simulation, simulation.time() + 0.001);
        const glm::dvec3 spread = measure(simulation.download(), simulation.coordinates()).spread;
        const double stretch = 2 * spread.z / (spread.x + spread.y) - 1;
        record("drop", "stretch", simulation.time() / period, stretch);
        swings.at(crossings.size()) = std::max(swings.at(crossings.size()), std::abs(stretch));
        if (stretch * last < 0) {
            crossings.push_back(simulation.time() - 0.001 * stretch / (stretch - last));
        }
        last = stretch;
    }
    ASSERT_EQ(crossings.size(), 3U);
    EXPECT_LT(swings[2], swings[0]);
    record("figures", "drop's period over Rayleigh's", 0, (crossings[2] - crossings[0]) / period);
    EXPECT_NEAR((crossings[2] - crossings[0]) / period, 1, 0.1);
}

/// The largest relative error in the front, and the root of its mean square, from T = 1 to 5.
glm::dvec2 front_error(Device& device, int across) {
    constexpr double base = 0.05715;
    constexpr double gate = 0.2; // The time that theirs took to let go, in units of T.
    const double spacing = base / across;
    const double unit = std::sqrt(base / (2 * 9.81));
    Simulation simulation(device, scene_from(std::format(R"(
        simulation = {{ model = 'liquid', frame_time = {0} }}
        domain = {{ min = [0, 0, 0], max = [{1}, {2}, {3}], boundary = ['wall', 'periodic', 'wall'] }}
        material = [{{ surface_tension = 0 }}]
        particles = [{{ spacing = {4}, box.max = [{5}, 1, {6}] }}]
        gauge = [{{ measure = 'front', point = [0, 0, 0] }}])",
                                                         unit / 20, 10 * base, 6 * spacing,
                                                         2.2 * base, spacing, base, 2 * base)));
    std::vector<glm::dvec2> fronts;
    for (; simulation.time() < 5.1 * unit; simulation.step(simulation.steps_per_frame())) {
        fronts.emplace_back(simulation.time() / unit + gate, reading(simulation, 0) / base);
    }
    glm::dvec3 errors(0);
    for (const ReferenceRow& row : read_reference("dambreak_martin_moyce_1952.csv")) {
        if (row["T"] >= 1 && row["T"] <= 5) {
            const double error = value_at(fronts, row["T"]) / row["Z"] - 1;
            record("front", std::format("{} across", across), row["T"], value_at(fronts, row["T"]),
                   row["Z"]);
            errors = {std::max(errors.x, std::abs(error)), errors.y + error * error, errors.z + 1};
        }
    }
    return {errors.x, std::sqrt(errors.y / errors.z)};
}

TEST_P(Liquids, TheFrontFollowsMartinAndMoyce) {
    SKIP_WITHOUT_TEST_DATA();
    const glm::dvec2 error = front_error(device(), GetParam() == Backend::cpu ? 16 : 32);
    record("figures", "front's largest error", 0, error.x);
    EXPECT_LT(error.x, 0.1);
}

struct Kleefsman {
    glm::dvec4 height_errors{0}; ///< m, as the root of the mean square.
    glm::dvec2 peak{0};          ///< P1's first: its time and its pressure.
};

Kleefsman kleefsman(int across) {
    const std::unique_ptr<Device> device = open_device({}).device;
    Simulation simulation(*device,
                          load_scene(built_in_scene("kleefsman"),
                                     {{std::format("particles.0.spacing={}", 0.99999 / across)}}));
    const auto heights = read_reference("kleefsman_2005_heights.csv");
    const auto pressures = read_reference("kleefsman_2005_pressures.csv");
    const std::array<std::string, 4> names{"H1_x0.496", "H2_x0.992", "H3_x1.488", "H4_x2.638"};
    Kleefsman found;
    for (size_t frame = 0; frame <= 400; ++frame) {
        run_to_time(simulation, 0.005 * static_cast<double>(frame));
        const std::string series = std::format("1/{} m", across);
        record("P1", series, simulation.time(), reading(simulation, 4), pressures.at(frame)["P1"]);
        if (simulation.time() < 0.7 && reading(simulation, 4) > found.peak.y) {
            found.peak = {simulation.time(), reading(simulation, 4)};
        }
        for (int probe = 0; probe < 4 && frame % 2 == 0; ++probe) {
            const double measured = heights.at(frame / 2)[names.at(probe)];
            record(names.at(probe).substr(0, 2), series, simulation.time(),
                   reading(simulation, probe), measured);
            found.height_errors[probe] += std::pow(reading(simulation, probe) - measured, 2) / 201;
        }
    }
    found.height_errors = glm::sqrt(found.height_errors);
    return found;
}

TEST(SlowLiquids, KleefsmansHeightsAndFirstPeakWithAnErrorThatFallsWithTheSpacing) {
    SKIP_UNLESS_SLOW();
    SKIP_WITHOUT_TEST_DATA();
    std::vector<Kleefsman> runs;
    for (const int across : {30, 60, 120}) {
        const Kleefsman& run = runs.emplace_back(kleefsman(across));
        for (int probe = 0; probe < 4; ++probe) {
            record("figures", std::format("H{} error at 1/{} m", probe + 1, across), 0,
                   run.height_errors[probe]);
        }
        record("figures", std::format("P1 peak at 1/{} m", across), run.peak.x, run.peak.y);
    }
    for (int probe = 0; probe < 4; ++probe) {
        EXPECT_LT(runs.back().height_errors[probe], 0.04) << probe;
    }
    EXPECT_NEAR(runs.back().peak.x, 0.415, 0.05);
    EXPECT_LT(glm::length(runs[1].height_errors), glm::length(runs[0].height_errors));
    EXPECT_LT(glm::length(runs[2].height_errors), glm::length(runs[1].height_errors));
}

} // namespace
} // namespace tumble
