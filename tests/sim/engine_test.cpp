// The engine's search, its time steps, and the repeatability of runs with everything going on.
#include "app/frame/frame_loop.hpp"
#include "app/io/checkpoint.hpp"
#include "sim/models.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace tumble {
namespace {

ON_EACH_BACKEND(Engine);

/// A drum turns while an emitter pours two sizes into it, a sink and an open face take some away,
/// and a timed fill arrives.
constexpr const char* busy = R"(
    simulation = { model = 'grains', frame_time = 0.004 }
    domain = { min = [-0.06, -0.02, -0.06], max = [0.06, 0.02, 0.06], boundary = ['open', 'periodic', 'open'] }
    material = [{ youngs_modulus = 2e6, rolling_friction = 0.05, surface_energy = 0.1 }, { name = 'big', youngs_modulus = 2e6 }]
    wall = [{ name = 'drum', cylinder = { from = [0, -0.02, 0], to = [0, 0.02, 0], radius = 0.05 }, caps = 'none', spin = [0, 9, 0] },
            { box = { min = [-0.03, -0.02, -0.03], max = [-0.02, 0.02, -0.02] }, oscillation = [0.003, 0, 0], frequency = 20 }]
    particles = [{ radius = 0.003, size_ratio = 1.3, inside = 'drum', box.max = [0.06, 0.02, -0.01], velocity = [0, 0.3, -0.5] },
                 { material = 'big', radius = 0.008, box.min = [0.042, -0.02, 0.042], velocity = [1, 0, 0] },
                 { material = 'big', radius = 0.008, sphere = { centre = [0.02, 0, 0.01], radius = 0.009 }, time = 0.05 }]
    emitter = [{ radius = 0.002, size_ratio = 1.2, box = { min = [-0.02, -0.02, 0.01], max = [0, 0.02, 0.03] }, velocity = [0, 0, -1], count_rate = 3000 }]
    sink = [{ sphere = { centre = [0.01, 0, -0.03], radius = 0.006 } }]
    gauge = [{ measure = 'torque', wall = 'drum' }, { measure = 'flow', plane = { point = [0, 0, 0], normal = [0, 0, -1] } }]
    event = [{ time = 0.03, set.material.big.friction = 0.2 }])";

std::string summary(Simulation& simulation) {
    const Moment& now = simulation.moment();
    return std::format("{} {} {} {} {}", state_hash(simulation.download()), now.departures.left,
                       now.departures.sunk, now.readings[0].sum.y, now.readings[1].sum.x);
}

TEST_P(Engine, RandomCloudsMatchBruteForceAcrossPeriodicFacesAndSizes) {
    size_t contacts = 0;
    for (uint32_t seed = 0; seed < 48; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        std::uniform_real_distribution<double> unit;
        Scene scene = default_scene();
        scene.simulation.model = Model::grains;
        scene.domain.min = glm::dvec3(-30 * unit(random));
        // From two diameters across, which is under three cells, to twenty.
        scene.domain.max =
            scene.domain.min +
            0.41 * glm::pow(glm::dvec3(10), glm::dvec3{unit(random), unit(random), unit(random)});
        for (size_t face = 0; face < 6; ++face) {
            scene.domain.boundary.at(face) =
                (seed >> face / 2 & 1U) != 0 ? Face::periodic : Face::wall;
        }
        const Coordinates coordinates = Coordinates::spanning(scene.domain.min, scene.domain.max);
        Particles particles{.places = {},
                            .motions = {},
                            .kinds = {},
                            .extras_are = Extras::spin,
                            .extras = std::vector<glm::vec4>(400)};
        for (uint32_t id = 0; id < 400; ++id) {
            particles.kinds.push_back(
                {static_cast<float>(0.1 * std::pow(seed % 3 == 0 ? 1.0 : seed, -unit(random))), 1});
            particles.places.push_back(
                {glm::ivec3(glm::dvec3(random_vector(seed, id)) * double{half_span}), id});
            particles.motions.push_back({glm::vec3(0), id});
        }
        const auto separation = [&](uint32_t a, uint32_t b) {
            glm::dvec3 offset =
                (glm::dvec3(particles.places[a].point) - glm::dvec3(particles.places[b].point)) *
                coordinates.unit;
            for (int axis = 0; axis < 3; ++axis) {
                offset[axis] = scene.domain.is_periodic(axis)
                                   ? std::remainder(offset[axis], coordinates.extent()[axis])
                                   : offset[axis];
            }
            return glm::length(offset) / (particles.kinds[a].radius + particles.kinds[b].radius);
        };
        std::vector<ContactPair> expected;
        for (uint32_t pair = 0; pair < 400 * 400; ++pair) {
            if (pair / 400 != pair % 400 && separation(pair / 400, pair % 400) < 1 - 1e-5) {
                expected.push_back({pair / 400, pair % 400});
            }
        }
        const WallSet none;
        for (const uint32_t table_size : {0U, 32U}) {
            auto found = make_solver(device(), {&particles, coordinates, table_size, &scene, &none})
                             ->contacts({});
            std::erase_if(found, [&](ContactPair it) {
                return std::abs(separation(it.own, it.other) - 1) <= 1e-5;
            });
            EXPECT_TRUE(found == expected) << found.size() << " for " << expected.size();
        }
        contacts += expected.size();
    }
    EXPECT_GT(contacts, 10'000U);
}

constexpr const char* weightless =
    "simulation = { model = 'grains', gravity = [0, 0, 0], frame_time = 1e-3, time_step = 1e-6 }\n"
    "domain = { min = [-0.1, -0.1, -0.1], max = [0.1, 0.1, 0.1] }\n";

TEST_P(Engine, ABigGrainFeelsAllOfThreeHundredSmallOnes) {
    std::string csv = "x,y,z,vx,vy,vz,r\n0,0,0,0,0,0,0.03\n";
    glm::dvec3 momentum(0);
    for (int i = 0; i < 300; ++i) {
        const double z = (i + 0.5) / 300;
        const glm::dvec3 way(
            std::sqrt(1 - z * z) * glm::dvec2(std::cos(2.39996 * i), std::sin(2.39996 * i)), z);
        csv += std::format("{},{},{},{},{},{},0.001\n", 0.031 * way.x, 0.031 * way.y, 0.031 * way.z,
                           -way.x, -way.y, -way.z);
        momentum -= way;
    }
    Simulation simulation(device(), scene_with(weightless, csv));
    run_to_time(simulation, 2e-3);
    glm::dvec3 after(0);
    for (const Seen& it : look_at(simulation)) {
        after += it.velocity * std::pow(it.kind.radius / 0.001, 3);
        EXPECT_TRUE(it.kind.radius > 0.01 ||
                    glm::dot(it.velocity, glm::normalize(it.position)) > 0.7);
    }
    EXPECT_TRUE(within(1e-4, after, momentum));
}

TEST_P(Engine, FiveThousandInOneCellAndTwoAtOnePointAllPart) {
    std::string csv = "x,y,z,r\n0.05,0,0,0.002\n0.05,0,0,0.002\n";
    for (uint32_t i = 0; i < 5000; ++i) {
        const glm::vec3 at = 0.001F * random_vector(1, i);
        csv += std::format("{},{},{},0.002\n", at.x, at.y, at.z);
    }
    Simulation simulation(
        device(),
        scene_with(
            weightless +
                std::string("material = [{ youngs_modulus = 1e3, restitution = 1, friction = 0 }]"),
            csv));
    simulation.step(1);
    const std::vector<Seen> all = look_at(simulation);
    EXPECT_GT(glm::length(all[0].velocity), 0);
    EXPECT_TRUE(within(1e-6, all[0].velocity, -all[1].velocity));
    glm::dvec3 momentum(0);
    double speeds = 0;
    for (const Seen& it : all) {
        momentum += it.velocity;
        speeds += glm::length(it.velocity);
    }
    EXPECT_LT(glm::length(momentum), 1e-6 * speeds); // One dropped pair would show.
}

TEST_P(Engine, APeriodThatIsTooShortIsRefused) {
    const auto load = [](const char* width) {
        return scene_with(
            "[simulation]\nmodel = 'grains'\n[domain]\nboundary = ['periodic', 'wall', 'wall']",
            "x,y,z,r\n0,0,1,0.1",
            {"domain.min=-0.15,-1,0", std::format("domain.max={},1,2", width)});
    };
    EXPECT_NO_THROW(load("0.26"));
    EXPECT_THROW(load("0.24"), InputError);
}

TEST_P(Engine, SteelFallsAndCreepsAsItShouldAtItsOwnStep) {
    Simulation simulation(device(),
                          scene_with(R"(
        simulation = { model = 'grains', gravity = [0, 0, -9.81], frame_time = 0.002 }
        domain = { min = [0, 0, 0], max = [2, 2, 2] }
        material = [{ density = 7800, youngs_modulus = 2e11 }])",
                                     "x,y,z,vx,vz,r\n1,1,1,0,-4,0.002\n0.5,1,1,1e-5,0,0.002"));
    EXPECT_LT(simulation.time_step(), 1e-6);
    const double start = look_at(simulation)[1].position.x;
    run_to_time(simulation, 0.05);
    const double fall_time = simulation.time();
    EXPECT_NEAR((look_at(simulation)[0].velocity.z + 4) / fall_time, -9.81, 0.00981);
    EXPECT_NEAR((1 - look_at(simulation)[0].position.z) /
                    (4 * fall_time + 4.905 * fall_time * fall_time),
                1, 1e-5);
    run_to_time(simulation, 0.2);
    EXPECT_NEAR((look_at(simulation)[1].position.x - start) / (1e-5 * simulation.time()), 1, 1e-3);
}

TEST_P(Engine, TheAutomaticAndTheLongestStepAreStableAndALongerOneIsRefused) {
    const auto pile = [](const std::string& material, double radius, const std::string& step) {
        return scene_from(std::format(
            "simulation = {{ model = 'grains', time_step = {0}, frame_time = {3} }}\n"
            "domain = {{ min = [0, 0, 0], max = [{1}, {1}, {1}] }}\nmaterial = [{{ {2} }}]\n"
            "particles = [{{ radius = {4}, size_ratio = 1.2, velocity = [0.1, 0, -0.3] }}]",
            step, 9 * radius, material, 4 * radius, radius));
    };
    for (const auto& [material, radius] : std::vector<std::pair<std::string, double>>{
             {"youngs_modulus = 2e11, density = 7800", 0.002},
             {"friction = 1", 0.002},
             {"rolling_friction = 0.3", 0.0002},
             {"restitution = 0.05", 0.002},
             {"contact = 'hooke', normal_damping = 5000", 0.002}}) {
        const Scene automatic = pile(material, radius, "'auto'");
        const double longest = longest_stable_step(automatic, plan_scene(automatic).kinds);
        for (const Scene& scene :
             {automatic, pile(material, radius, number_text(0.99 * longest))}) {
            Simulation simulation(device(), scene);
            const auto energy = [&] {
                const Statistics it = simulation.solver().statistics(scene.simulation.gravity);
                return it.kinetic_energy + it.potential_energy;
            };
            const double before = energy();
            run_to_time(simulation, 12 * radius);
            EXPECT_LT(energy(), 0.9 * before) << material << " at " << simulation.time_step();
        }
        try {
            pile(material, radius, number_text(1.2 * longest));
            ADD_FAILURE() << material;
        } catch (const InputError& error) {
            EXPECT_TRUE(contains(error.what(), std::format("at most {:.3g} s", 0.995 * longest)));
        }
    }
}

TEST_P(Engine, NoSortThreadCountPauseOrPictureChangesABit) {
    Simulation plain(device(), scene_from(busy));
    run_to_time(plain, 0.1);
    ASSERT_GT(plain.moment().departures.left, 0U);
    ASSERT_GT(plain.moment().departures.sunk, 0U);
    ASSERT_GT(plain.save().particles.wall_contacts.size(), 10U);
    for (const SortChoice sort : {SortChoice(), {SortMethod::thrust}, {SortMethod::radix}}) {
        Platform platform =
            open_platform({{.backend = GetParam(), .threads = sort ? 1 : 0}, {}}, nullptr);
        FrameLoop loop(platform, scene_from(busy), sort);
        while (loop.simulation().frame() < plain.frame()) {
            loop.advance(sort ? FrameLoop::whole_frame : 7);
        }
        EXPECT_EQ(summary(loop.simulation()), summary(plain));
    }
}

TEST_P(Engine, AResumeAndARewindGiveTheBitsOfTheUnbrokenRun) {
    for (const std::string model : {"grains", "spheres"}) {
        const ScratchFolder folder;
        Simulation simulation(device(), scene_from(busy, {"simulation.model=" + model}));
        std::vector<std::pair<Moment, std::unique_ptr<Snapshot>>> marks;
        for (const double time : {0.0, 0.04, 0.08}) {
            run_to_time(simulation, time);
            write_checkpoint(folder / std::to_string(marks.size()), simulation.save());
            simulation.solver().save(marks.emplace_back(simulation.moment(), nullptr).second);
        }
        run_to_time(simulation, 0.1);
        const std::string unbroken = summary(simulation);
        for (const size_t mark : {2, 1, 0}) {
            Simulation resumed(device(), read_checkpoint(folder / std::to_string(mark)).run);
            run_to_time(resumed, 0.1);
            EXPECT_EQ(summary(resumed), unbroken) << model << mark;
            simulation.return_to(marks[mark].first, *marks[mark].second);
            run_to_time(simulation, 0.1);
            EXPECT_EQ(summary(simulation), unbroken) << model << mark;
        }
    }
}

TEST_P(Engine, EditsReplayAsEvents) {
    Simulation simulation(device(), scene_from(busy));
    run_to_time(simulation, 0.02);
    simulation.set({{"emitter.0.count_rate", 9000.0},
                    {"wall.1.offset", glm::dvec3(0.004, 0, 0.02)},
                    {"material.0.rolling_friction", 0.0}});
    run_to_time(simulation, 0.06);
    Simulation replay(device(), simulation.script());
    run_to_time(replay, 0.06);
    EXPECT_EQ(summary(replay), summary(simulation));
}

TEST_P(Engine, ASeriesKeepsItsIdsAndItsGaugesGoOnAcrossAResume) {
    const ScratchFolder folder;
    const auto run = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"run", "--backend", std::string(name_of(GetParam()))});
        ASSERT_TRUE(succeeds(run_tumble(words)));
    };
    const std::string scene = folder.write("busy.toml", busy);
    run({scene, "--frames", "12", "--gauges", folder / "whole.csv", "--export",
         folder / "s{frame}.ply"});
    run({scene, "--frames", "7", "--gauges", folder / "parts.csv", "--checkpoint",
         folder / "c{frame}", "--checkpoint-every", "5"});
    run({"--resume", folder / "c00005", "--frames", "12", "--gauges", folder / "parts.csv"});
    EXPECT_EQ(folder.read("parts.csv"), folder.read("whole.csv"));
    EXPECT_TRUE(folder.read("whole.csv").starts_with("time,torque0_x,torque0_x_mean,"));
    EXPECT_EQ(std::ranges::count(folder.read("whole.csv"), '\n'), 14);

    const auto before = std::get<PointTable>(read_asset({folder / "s00011.ply"}));
    const auto after = std::get<PointTable>(read_asset({folder / "s00012.ply"}));
    EXPECT_TRUE(std::ranges::is_sorted(after[Column::id]));
    EXPECT_GT(after[Column::id].back(), before[Column::id].back());
    for (size_t row = 0; after[Column::id][row] <= before[Column::id].back(); ++row) {
        const size_t earlier = std::ranges::find(before[Column::id], after[Column::id][row]) -
                               before[Column::id].begin();
        EXPECT_EQ(before[Column::radius].at(earlier), after[Column::radius][row]);
        EXPECT_NEAR(before[Column::z][earlier], after[Column::z][row], 0.008);
    }
    EXPECT_NE(after[Column::wy][0], 0);
}

} // namespace
} // namespace tumble
