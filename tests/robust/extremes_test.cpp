// Scenes at the ends of every range, and random ones: each runs soundly, or stops with its cause.
#include "app/io/scene_text.hpp"
#include "app/workbench/entries.hpp"
#include "sim/errors.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenes.hpp"

namespace tumble {
namespace {

ON_EACH_BACKEND(Extremes);

constexpr std::array models{"spheres", "grains", "liquid"};

/// A few dozen particles in a closed box, which they strike within a few steps.
Scene small_scene(const std::string& model) {
    return scene_from("simulation = { frame_time = 0.002, model = '" + model + R"(' }
        domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }
        material = [{ name = 'a', youngs_modulus = 1e5 }]
        pair = [{ first = 'a', second = 'a' }]
        particles = [{ radius = 0.02, box.max = [0.13, 0.17, 0.13], velocity = [-1, 0, -1] }])");
}

void add(Scene& scene, const std::string& name) {
    const std::vector<Addition> all = additions();
    std::ranges::find(all, name, &Addition::name)->add(scene, 0.02);
}

/// Returns whether it ran to the end. Any other exception than these fails the test.
bool runs_soundly(Device& device, const Scene& scene, uint32_t steps) {
    try {
        Simulation simulation(device, scene, [](uint32_t count) {
            if (count > 20'000) {
                throw InputError("too many for a quick test");
            }
        });
        const uint32_t first = simulation.size();
        run_to_step(simulation, steps);
        const glm::dvec3 slack(simulation.radii().y);
        const bool is_closed = std::ranges::count(scene.domain.boundary, Face::open) == 0;
        for (const Seen& it : look_at(simulation)) {
            EXPECT_TRUE(std::isfinite(glm::length(it.velocity) + glm::length(it.spin)));
            EXPECT_TRUE(!is_closed || glm::clamp(it.position, scene.domain.min - slack,
                                                 scene.domain.max + slack) == it.position);
        }
        for (const Reading& reading : simulation.moment().readings) {
            EXPECT_TRUE(std::isfinite(glm::length(reading.value)));
        }
        if (scene.sinks.empty() && is_closed) {
            EXPECT_GE(simulation.size(), first);
        }
        return true;
    } catch (const InputError& refusal) {
        EXPECT_STRNE(refusal.what(), "");
    } catch (const InstabilityError& stop) {
        EXPECT_TRUE(contains(stop.what(), "a particle"));
    }
    return false;
}

std::vector<Value> ends_of(const Parameter& parameter) {
    const auto [low, high] = parameter.spec.range;
    if (parameter.type == Type::flag) {
        return {false, true};
    }
    if (parameter.type == Type::integer || parameter.type == Type::number) {
        return {low, high};
    }
    if (parameter.type == Type::vector) {
        return {glm::dvec3(low), glm::dvec3(high), glm::dvec3(std::clamp(0.0, low, high))};
    }
    std::vector<Value> values;
    values.reserve(parameter.choices.size());
    for (const std::string_view choice : parameter.choices) {
        values.push_back(parameter.type == Type::faces ? Value(Words(6, std::string(choice)))
                                                       : Value(std::string(choice)));
    }
    return values;
}

TEST_P(Extremes, EveryParameterAtBothEndsOfItsRange) {
    size_t ran = 0;
    for (const std::string model : models) {
        for (const std::string entry : {"", "plane", "box", "sphere", "cylinder", "cone", "emitter",
                                        "sink", "flow", "packing", "slope", "mixing", "front"}) {
            Scene base = small_scene(model);
            const std::map<std::string, Value> plain = values_of(base);
            if (!entry.empty()) {
                add(base, entry);
            }
            for (const Parameter& parameter : parameters(base)) {
                if (parameter.spec.effect == Effect::picture || !parameter.relevant ||
                    (!entry.empty() && plain.contains(parameter.key))) {
                    continue;
                }
                const Value before = parameter.get();
                for (const Value& value : ends_of(parameter)) {
                    SCOPED_TRACE(
                        std::format("{} {} {} = {}", model, entry, parameter.key, to_text(value)));
                    parameter.set(value);
                    ran += runs_soundly(device(), base, 16) ? 1 : 0;
                }
                parameter.store(before);
            }
        }
    }
    EXPECT_GT(ran, 600U);
}

TEST_P(Extremes, EveryParameterOfThePictureAtBothEndsOfItsRange) {
    for (const std::string model : {"grains", "liquid"}) {
        Scene scene = small_scene(model);
        add(scene, "cone");
        Driver driver(GetParam(), {"scene", scene_text(scene), {}}, {640, 360});
        for (const Parameter& parameter : parameters(scene)) {
            if (parameter.spec.effect != Effect::picture || !parameter.relevant) {
                continue;
            }
            std::vector<Value> values = ends_of(parameter);
            values.push_back(parameter.get());
            for (const Value& value : values) {
                EXPECT_TRUE(driver.bench.edit({{parameter.key, value}})) << driver.notice();
                driver.tick();
            }
        }
    }
}

TEST_P(Extremes, RandomScenesOfEveryModelAmongMovingWalls) {
    std::mt19937 random(8);
    const auto any = [&](double reach) {
        return glm::dvec3(random_vector(random(), 0)) * (random() % 2 == 0 ? reach : 0);
    };
    const std::vector<Addition> all = additions();
    int ran = 0;
    for (int round = 0; round < 90; ++round) {
        Scene scene = small_scene(models.at(round % 3));
        scene.simulation.gravity += any(20);
        scene.fills[0].velocity = any(3);
        scene.fills[0].size_ratio = round % 3 == 2 ? 1 : 1.0 + static_cast<double>(random() % 4);
        for (size_t axis = 0; axis < 3; ++axis) {
            scene.domain.boundary.at(2 * axis) = scene.domain.boundary.at(2 * axis + 1) =
                std::array{Face::wall, Face::wall, Face::periodic, Face::open}.at(random() % 4);
        }
        for (int entry = 0; entry < 4; ++entry) {
            all[random() % (entry < 2 ? 5 : all.size() - 3)].add(scene, 0.02);
        }
        for (Wall& wall : scene.walls) {
            wall.offset = any(0.08);
            wall.velocity = any(0.3);
            wall.spin = any(4);
            wall.oscillation = any(0.02);
            wall.belt = any(1);
        }
        SCOPED_TRACE(scene_text(scene));
        ran += runs_soundly(device(), scene, 400) ? 1 : 0;
    }
    EXPECT_GT(ran, 60);
}

TEST_P(Extremes, NoParticleAndOneParticleWorkInEveryCommand) {
    for (const std::string model : models) {
        for (const int count : {0, 1}) {
            SCOPED_TRACE(std::format("{} {}", model, count));
            const ScratchFolder folder;
            Scene scene = small_scene(model);
            scene.fills[0].count = count;
            scene.simulation.duration = 0.004;
            for (const Addition& addition :
                 model == "spheres" ? std::vector<Addition>() : additions()) {
                if (addition.name != "emitter" && addition.name != "plane" &&
                    (model == "liquid" ||
                     (addition.name != "height" && addition.name != "pressure"))) {
                    addition.add(scene, 0.02);
                }
            }
            const std::string file = folder.write("scene.toml", scene_text(scene));
            const std::string backend(name_of(GetParam()));
            EXPECT_TRUE(succeeds(run_tumble(
                {"run", file, "--backend", backend, "--capture", folder / "frames", "--size",
                 "64x48", "--export", folder / "series.pvd", "--checkpoint", folder / "saved"})));
            for (const std::string name : {"end.csv", "end.ply", "end.dump"}) {
                EXPECT_TRUE(succeeds(run_tumble(
                    {"run", "--resume", folder / "saved", "--backend", backend, "--frames", "4",
                     "--export", folder / name, "--report", folder / "report.json"})));
                EXPECT_EQ(folder.json("report.json")["particles"], count);
                EXPECT_FALSE(contains(folder.read("report.json"), "null"));
                EXPECT_TRUE(succeeds(run_tumble({"inspect", folder / name})));
            }
            EXPECT_TRUE(
                succeeds(run_tumble({"check", folder / "", "--update", "--backend", backend})));
            Driver driver(GetParam(), read_scene(file), {640, 360});
            driver.play_to(3);
            EXPECT_EQ(driver.notice(), "");
        }
    }
}

} // namespace
} // namespace tumble
