// Walls, fills among them, emitters, sinks and gauges.
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace tumble {
namespace {

using std::numbers::pi;

ON_EACH_BACKEND(Walls);
ON_EACH_BACKEND(Sources);
ON_EACH_BACKEND(Gauges);

constexpr const char* room = "simulation = { model = 'grains', frame_time = 0.01 }\n"
                             "domain = { min = [-0.1, -0.1, -0.1], max = [0.1, 0.1, 0.1] }\n";
constexpr const char* floor_box = "box = { min = [-0.09, -0.09, -0.02], max = [0.09, 0.09, 0] }\n";

std::string in_room() { return room; }

/// A level sheet of squares cut in two, wound either way.
Mesh sheet(int squares) {
    Mesh mesh;
    const auto at = [&](int x, int y) {
        return glm::vec3(0.25F * glm::vec2(x, y) / static_cast<float>(squares) - 0.125F, 0);
    };
    for (int i = 0; i < squares * squares; ++i) {
        const int x = i % squares;
        const int y = i / squares;
        mesh.corners.insert(mesh.corners.end(), {at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y),
                                                 at(x, y + 1), at(x + 1, y + 1)});
    }
    return mesh;
}

TEST_P(Walls, AGrainRollsOverAMeshsEdgesAndCornersAsOnAPlane) {
    // It sticks as it rolls downhill, so lost history would show in its spin. The first path runs
    // along edges and through corners.
    for (const std::string start : {"-0.0625,0,0.00299", "-0.07,-0.011,0.00299"}) {
        const auto path = [&](const std::string& wall, const Mesh& mesh) {
            Simulation simulation(
                device(),
                scene_with(in_room() + "material = [{ restitution = 0.2 }]\n[[wall]]\n" + wall,
                           "x,y,z,r\n" + start + ",0.003", {"simulation.gravity=3,0,-9"}, mesh));
            std::vector<Seen> seen;
            for (int frame = 1; frame <= 30; ++frame) {
                run_to_time(simulation, 0.01 * frame);
                seen.push_back(look_at(simulation)[0]);
            }
            return seen;
        };
        const std::vector<Seen> flat =
            path("plane = { point = [0, 0, 0], normal = [0, 0, 1] }", {});
        EXPECT_NEAR(flat.back().velocity.x, 5.0 / 7 * 3 * 0.3, 2e-3);
        for (const int squares : {32, 256}) {
            const std::vector<Seen> meshed = path("file = 'mesh'", sheet(squares));
            for (size_t i = 0; i < flat.size(); ++i) {
                EXPECT_NEAR(meshed[i].position.z, flat[i].position.z, 1e-9);
                EXPECT_TRUE(within(1e-5, meshed[i].spin, flat[i].spin));
            }
        }
    }
}

TEST_P(Walls, EveryClosedShapeHoldsItsGrainsAndBearsTheirWeight) {
    for (const std::string shape :
         {"box = { min = [-0.03, -0.03, -0.03], max = [0.03, 0.03, 0.03] }",
          "sphere = { centre = [0, 0, 0], radius = 0.04 }",
          "cylinder = { from = [-0.02, -0.02, 0], to = [0.02, 0.02, 0.01], radius = 0.03 }",
          "cone = { from = [0, 0, -0.05], to = [0, 0, 0.03], from_radius = 0, to_radius = 0.05 }",
          "file = 'mesh'\nscale = 0.7"}) {
        for (const std::string model : {"grains", "spheres"}) {
            SCOPED_TRACE(shape + model);
            Simulation simulation(device(),
                                  scene_with(in_room() + R"(
                material = [{ youngs_modulus = 1e6, restitution = 0.3 }]
                particles = [{ radius = 0.005, size_ratio = 1.2, inside = 'jar' }]
                gauge = [{ measure = 'force', wall = 'jar', average_from = 0.4 }, { measure = 'mass' }, { measure = 'force', wall = 'domain' }]
                [[wall]]
                name = 'jar'
                )" + shape,
                                             "", {"simulation.model=" + model}, octahedron()));
            EXPECT_GT(simulation.size(), 40U);
            run_to_time(simulation, 0.8);
            const std::vector<Reading>& readings = simulation.moment().readings;
            EXPECT_TRUE(within(0.01, readings[0].mean(), {0, 0, -9.81 * readings[1].value.x}));
            EXPECT_EQ(readings[2].mean(), glm::dvec3(0));
        }
    }
}

TEST_P(Walls, EachKindOfMotionCarriesAGrain) {
    const auto after = [&](const std::string& motion, double time) {
        Simulation simulation(device(),
                              scene_with(in_room() +
                                             "material = [{ restitution = 0.1, rolling_friction = "
                                             "0.8, friction = 1 }]\n[[wall]]\n" +
                                             floor_box + motion,
                                         "x,y,z,r\n0.04,0,0.003,0.003"));
        run_to_time(simulation, time);
        return look_at(simulation)[0];
    };
    EXPECT_TRUE(within(0.01, after("velocity = [-0.05, 0, 0.1]", 0.3).velocity, {-0.05, 0, 0.1}));
    EXPECT_TRUE(within(0.01, after("belt = [0, 0.1, 5]", 0.3).velocity, {0, 0.1, 0}));
    EXPECT_TRUE(within(0.02, after("spin = [0, 0, 1]", pi / 2).position, {0, 0.04, 0.003}));
    EXPECT_TRUE(within(0.01, after("oscillation = [0, 0, 0.01]", 0.25).position, {0.04, 0, 0.013}));
    EXPECT_TRUE(within(0.02, after("rocking = [0, 0, 30]\nfrequency = 0.25", 1).position,
                       {0.04 * std::sqrt(0.75), 0.02, 0.003}));
    EXPECT_TRUE(within(
        0.02,
        after("keyframes = [[0.1, 0, 0, 0, 0, 0, 0], [1.1, 0, 0, 0.02, 0, 0, -45]]", 1.3).position,
        {0.04 * std::sqrt(0.5), -0.04 * std::sqrt(0.5), 0.023}));
    EXPECT_NEAR(after("vanish = 0.2", 0.3).velocity.z, -0.981, 2e-3);
    EXPECT_LT(after("appear = 0.1", 0.3).position.z, -0.09);
    EXPECT_NEAR(after("appear = 0.01\noffset = [0, 0, -0.01]", 0.3).position.z, -0.007, 1e-4);
}

TEST_P(Walls, AGrainThatIsCrushedThroughAWallStopsTheRun) {
    Simulation simulation(device(),
                          scene_with(in_room() + "[[wall]]\nfile = 'mesh'\nvelocity = [0, 0, -1]",
                                     "x,y,z,r\n0.01,0.02,-0.096,0.004", {}, sheet(1)));
    try {
        run_to_time(simulation, 0.2);
        ADD_FAILURE();
    } catch (const InstabilityError& error) {
        EXPECT_TRUE(contains(error.what(), "pressed through a wall"));
    }
}

TEST(Surface, AFineMeshIsCoarsenedOnlyAsFarAsItsShapeAllows) {
    Wall wall = scene_with_one_of_each().walls[0];
    wall.file.path = "mesh";
    Mesh mesh = sheet(100);
    for (glm::vec3& corner : mesh.corners) {
        corner.z = glm::length(corner) < 1e-4 ? 1e-3F : 0; // One low spike.
    }
    wall.file.asset = std::make_shared<Asset>(mesh);
    const Surface fine = Surface::of(wall, Caps::both, {});
    const Surface coarse = fine.coarsened(0.01);
    EXPECT_LT(coarse.features().size(), mesh.size() / 10);
    const auto distance_to = [](const Surface& surface, glm::dvec3 point) {
        double least = INFINITY;
        for (const Feature& it : surface.features()) {
            least = std::min(least, it.nearest(point).distance);
        }
        return least;
    };
    // All about the spike, and beyond the borders.
    for (uint32_t i = 0; i < 300; ++i) {
        const glm::dvec3 point = glm::dvec3(random_vector(3, i)) *
                                 (i % 2 == 0 ? glm::dvec3(0.14, 0.14, 0.003) : glm::dvec3(0.003));
        EXPECT_NEAR(distance_to(coarse, point), distance_to(fine, point), 1e-4);
    }
}

TEST_P(Sources, FillsKeepToTheirShapesAndOutOfSolidsAndEachOther) {
    const std::string solid = "wall = [{ sphere = { centre = [0.02, 0, 0], radius = 0.02 } }]\n";
    const std::vector<std::pair<std::string, std::function<double(glm::dvec3)>>> shapes{
        {"file = 'mesh'",
         [](glm::dvec3 at) {
             return (0.08 - glm::dot(glm::abs(at), glm::dvec3(1))) / std::sqrt(3);
         }},
        {"cylinder = { from = [0, -0.05, 0], to = [0, 0.05, 0], radius = 0.06 }",
         [](glm::dvec3 at) {
             return std::min(0.06 - std::hypot(at.x, at.z), 0.05 - std::abs(at.y));
         }}};
    for (const auto& [shape, depth] : shapes) {
        for (const std::string ratio : {"1", "1.5", "6"}) {
            Simulation simulation(
                device(),
                scene_with(std::format("{}{}[[particles]]\nradius = 0.004\njitter = 0.2\nbox.max = "
                                       "[-0.03, 0.1, 0.1]\n"
                                       "[[particles]]\nradius = 0.005\nsize_ratio = {}\n{}",
                                       in_room(), solid, ratio, shape),
                           "", {}, octahedron()));
            size_t counted = 0;
            for (const Seen& it : look_at(simulation)) {
                if (it.position.x > -0.03) {
                    ASSERT_GE(depth(it.position), it.kind.radius - 1e-7) << shape;
                    ASSERT_GE(glm::distance(it.position, {0.02, 0, 0}),
                              0.02 + it.kind.radius - 1e-7);
                    ++counted;
                }
            }
            EXPECT_GT(counted, 200U);
            EXPECT_EQ(simulation.solver().contacts({}).size(), 0U) << shape << ratio;
        }
    }
}

TEST_P(Sources, ASieveTableGivesItsSharesByMass) {
    Simulation simulation(
        device(),
        scene_from(
            in_room() +
            "particles = [{ sieve = [[0.002, 0], [0.004, 15], [0.008, 60], [0.02, 100]] }]"));
    const std::vector<Seen> all = look_at(simulation);
    const auto volume_below = [&](double opening) {
        return std::accumulate(all.begin(), all.end(), 0.0, [&](double sum, const Seen& it) {
            return sum + (2 * it.kind.radius < opening ? sphere_volume(it.kind.radius) : 0);
        });
    };
    EXPECT_EQ(volume_below(0.002), 0);
    EXPECT_NEAR(volume_below(0.004) / volume_below(1), 0.15, 0.005);
    EXPECT_NEAR(volume_below(0.008) / volume_below(1), 0.60, 0.005);
    EXPECT_GT(volume_below(0.02) / 0.008, 0.15);
    EXPECT_EQ(simulation.solver().contacts({}).size(), 0U);
}

TEST_P(Sources, WhatAnEmitterPoursPassesTheGaugeAndIsCountedOut) {
    Simulation simulation(device(), scene_from(in_room() + R"(
        emitter = [{ radius = 0.003, size_ratio = 1.5, box = { min = [-0.04, -0.02, 0.06], max = [0.04, 0.02, 0.09] }, velocity = [0, 0, -0.5], mass_rate = 0.1, start = 0.1, stop = 0.6 }]
        sink = [{ box = { min = [0, -0.1, -0.08], max = [0.1, 0.1, -0.07] } }]
        gauge = [{ measure = 'flow', plane = { point = [0, 0, 0], normal = [0, 0, -2] } }, { measure = 'mass' }])",
                                               {"domain.boundary=['open', 'open', 'open']"}));
    run_to_time(simulation, 0.1);
    EXPECT_EQ(simulation.size(), 0U);
    run_to_time(simulation, 0.15);
    EXPECT_NEAR(simulation.moment().readings[1].value.x, 0.005, 1.2e-4);
    EXPECT_EQ(simulation.solver().contacts({}).size(), 0U);
    run_to_time(simulation, 1);
    const Moment& end = simulation.moment();
    EXPECT_NEAR(end.readings[0].mean().x, 0.05, 1.2e-4);
    EXPECT_EQ(simulation.size(), 0U);
    EXPECT_EQ(end.departures.left + end.departures.sunk, end.emitters[0].made);
    EXPECT_NEAR(end.departures.sunk / end.emitters[0].made, 0.5, 0.1);
}

TEST_P(Sources, ABlockedEmitterSaysHowFarBehindItIs) {
    const ScratchFolder folder;
    const Outcome outcome = run_tumble(
        {"run",
         folder.write("a.toml", in_room() +
                                    "emitter = [{ radius = 0.004, count_rate = 1000, box = { "
                                    "min = [0, 0, 0], max = [0.01, 0.01, 0.01] } }]"),
         "--frames", "3", "--set", "simulation.gravity=0,0,0", "--backend",
         std::string(name_of(GetParam()))});
    EXPECT_TRUE(contains(outcome.out, "1 emitted"));
    EXPECT_TRUE(contains(outcome.err, "29 particles behind"));
}

TEST_P(Gauges, PackingSlopeAndMixingReadKnownArrangements) {
    const auto read = [&](const std::string& gauge,
                          const std::function<int(glm::dvec3, uint32_t)>& type_at) {
        std::string csv = "x,y,z,r,type\n";
        for (uint32_t i = 0; i < 40 * 40 * 40; ++i) {
            const glm::dvec3 at =
                glm::dvec3(glm::uvec3(i % 40, i / 40 % 40, i / 1600)) * 0.005 - 0.0975;
            csv += type_at(at, i) > 0
                       ? std::format("{},{},{},0.0025,{}\n", at.x, at.y, at.z, type_at(at, i))
                       : "";
        }
        return Simulation(
                   device(),
                   scene_with(in_room() + "material = [{}, { name = 'b' }]\n[[gauge]]\n" + gauge,
                              csv))
            .moment()
            .readings[0]
            .value.x;
    };
    const auto at_random = [](glm::dvec3 /*at*/, uint32_t i) {
        return scramble(i) % 4 == 0 ? 2 : 1;
    };
    EXPECT_NEAR(read("measure = 'packing'", at_random), pi / 6, 1e-5);
    EXPECT_NEAR(read("measure = 'packing'\nmaterial = 'b'\nsphere = { centre = [0.01, 0, 0], "
                     "radius = 0.08 }",
                     at_random),
                pi / 24, 0.004);
    EXPECT_GT(read("measure = 'mixing'", at_random), 0.97);
    EXPECT_LT(read("measure = 'mixing'",
                   [](glm::dvec3 at, uint32_t /*i*/) { return at.x > 0.013 ? 1 : 2; }),
              0.1);
    // With a stream in flight above each.
    const auto streams = [](glm::dvec3 at) { return std::hypot(at.x, at.y) < 0.01; };
    EXPECT_NEAR(read("measure = 'slope'",
                     [&](glm::dvec3 at, uint32_t /*i*/) {
                         return at.z < 0.3 * at.x - 0.4 * at.y || streams(at) ? 1 : 0;
                     }),
                26.57, 0.7);
    EXPECT_NEAR(
        read(
            "measure = 'slope'\ncylinder = { from = [0, 0, -0.1], to = [0, 0, 0.1], radius = 0.1 }",
            [&](glm::dvec3 at, uint32_t /*i*/) {
                return at.z < std::max(-0.04 - 0.7 * std::hypot(at.x, at.y), -0.095) || streams(at)
                           ? 1
                           : 0;
            }),
        35, 1.5);
}

TEST_P(Gauges, TorqueIsWeightTimesArm) {
    Simulation simulation(device(),
                          scene_with(in_room() +
                                         "material = [{ restitution = 0.1 }]\ngauge = [{ measure = "
                                         "'torque', wall = 'shelf' }]\n"
                                         "[[wall]]\nname = 'shelf'\npivot = [0.01, 0, 0]\n" +
                                         floor_box,
                                     "x,y,z,r\n0.05,-0.02,0.003,0.003"));
    run_to_time(simulation, 0.2);
    EXPECT_TRUE(within(1e-3, simulation.moment().readings[0].value,
                       1000 * sphere_volume(0.003) * 9.81 * glm::dvec3(0.02, 0.04, 0)));
}

TEST(Surroundings, MistakesAreRefusedWithTheirKey) {
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"[[wall]]\nname = 'a'", "wall.0.file: a wall needs"},
             {"[[wall]]\ncylinder.radius = 1", "wall.0.cylinder.from: a cylinder needs"},
             {"[[wall]]\nsphere.radius = 1\nbox.min = [0, 0, 0]", "not both"},
             {"[[wall]]\nfile = 'mesh'\nkeyframes = [[1, 0, 0]]", "rows of 7"},
             {"[[particles]]\nfile = 'mesh'\nradius = 0.01", "must be closed"},
             {"[[particles]]\nsieve = [[0.01, 0], [0.005, 1]]", "from the finest"},
             {"[[emitter]]\nradius = 0.3", "emitter.0.radius"},
             {"[[gauge]]\nmeasure = 'flow'", "through a plane"},
             {"[[gauge]]\nname = '=cmd()'", "must not start with"},
             {"[[wall]]\nname = 'gate'\nfile = 'mesh'\n[[gauge]]\nmeasure = 'force'\nwall = 'gait'",
              "did you mean gate?"},
             {"material = [{ contact = 'hooke' }, { contact = 'hertz' }]", "the same law"},
             {"material = [{ surface_energy = 1e4 }]\nparticles = [{ radius = 0.01 }]",
              "this sticky"}}) {
        try {
            scene_with(in_room() + text, "", {}, sheet(2));
            ADD_FAILURE() << text;
        } catch (const InputError& error) {
            EXPECT_TRUE(contains(error.what(), message));
        }
    }
}

} // namespace
} // namespace tumble
