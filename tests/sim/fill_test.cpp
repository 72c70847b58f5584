#include "sim/errors.hpp"
#include "sim/simulation.hpp"
#include "tests/support/scenes.hpp"

#include <gtest/gtest.h>

#include <random>

namespace tumble {
namespace {

TEST(Fill, ACountIsMetExactlyWithNothingOverlapping) {
    std::mt19937 random(3);
    const auto device = open_device({.backend = Backend::cpu}).device;
    for (int trial = 0; trial < 30; ++trial) {
        Scene scene = default_scene(1, 2);
        scene.ball.radius = 0.3;
        scene.ball.position = {0.2, 0, 1};
        scene.fills[0].sphere_centre = {-0.7, 0.1, 0.6}; // Partly outside the domain.
        scene.fills[0].sphere_radius = 0.5;
        for (Fill& fill : scene.fills) {
            fill.count = 1 + random() % (trial % 2 == 0 ? 9 : 3000);
            fill.jitter = 0;
        }
        Simulation simulation(*device, scene);
        ASSERT_EQ(simulation.size(),
                  scene.fills[0].count.value_or(0) + scene.fills[1].count.value_or(0));

        const Particles particles = simulation.download();
        std::vector<glm::dvec4> spheres{{scene.ball.position, scene.ball.radius}};
        for (const Place& place : particles.places) {
            const glm::dvec4 sphere(simulation.coordinates().to_metres(place.point),
                                    particles.kinds[place.kind].radius);
            ASSERT_LT((Region{scene.domain.min, scene.domain.max}.distance(sphere)),
                      -sphere.w + 1e-6);
            for (const glm::dvec4& other : spheres) {
                ASSERT_GT(glm::distance(glm::dvec3(sphere), glm::dvec3(other)),
                          sphere.w + other.w - 1e-6)
                    << trial;
            }
            spheres.push_back(sphere);
        }
    }
}

TEST(Fill, ARadiusGivesTheWholeLattice) {
    const Scene scene =
        scene_from("[[particles]]\nradius = 0.05\nbox = {min = [0, 0, 0], max = [0.3, 0.7, 1.05]}");
    EXPECT_EQ(plan_scene(scene).particles, 3U * 7 * 10);
}

TEST(Fill, ACountGetsTheLargestSpheresThatFit) {
    for (const int count : {1000, 54'321, 1'000'000}) {
        Scene scene = small_demo(count);
        scene.fills[0].radius = 1.005 * plan_scene(scene).fills[0].radius;
        EXPECT_THROW(plan_scene(scene), ParameterError) << count;
    }
}

TEST(Fill, ARowIsMarkedAsItsSitesWouldBeOneByOne) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> share(-1, 1);
    const auto vector = [&] { return glm::dvec3{share(random), share(random), share(random)}; };
    for (const std::string shape :
         {"file = 'mesh'", "sphere = { centre = [0.02, 0, 0], radius = 0.05 }",
          "plane = { point = [0, 0, 0.01], normal = [1, 2, 3] }",
          "box = { min = [-0.05, -0.02, 0], max = [0.04, 0.06, 0.03] }",
          "cylinder = { from = [0, -0.05, 0], to = [0.03, 0.05, 0], radius = 0.04 }"}) {
        const Scene scene = scene_with("[[wall]]\n" + shape, "", {}, octahedron());
        const Surface surface = Surface::of(scene.walls[0], Caps::both, scene.domain);
        const auto is_inside = [&](glm::dvec3 site) {
            return form_of(scene.walls[0]) == Form::file
                       ? glm::dot(glm::abs(site), glm::dvec3(1)) < 0.08
                   : surface.is_plane() ? surface.features()[0].nearest(site).distance < 0
                                        : surface.region().distance(site) < 0;
        };
        for (int trial = 0; trial < 200; ++trial) {
            const glm::dvec3 step = 0.002 * (trial % 4 == 0 ? glm::dvec3(1, 0, 0) : vector());
            const SiteRow row{0.06 * vector() - 60.0 * step, step, 120};
            const double clearance = 0.003 + 0.002 * share(random);
            const bool inside = trial % 3 == 0;
            std::vector<char> marks(row.count);
            surface.mark_side(row, inside, marks);
            surface.mark_near(row, clearance, marks);
            for (uint32_t i = 0; i < row.count; ++i) {
                const glm::dvec3 site = row.first + row.step * (1.0 * i);
                const bool near = std::ranges::any_of(surface.features(), [&](const Feature& it) {
                    return it.nearest(site).distance < clearance;
                });
                ASSERT_EQ(marks[i] != 0, near || is_inside(site) == inside)
                    << shape << ", row " << trial << ", site " << i;
            }
        }
    }
}

TEST(Fill, ALongRowTakesFewLooksAtASurface) {
    const Region ball = Region::ball({5000, 0, 0}, 1000.5);
    const SiteRow row{{0, 0, 0}, {1, 0, 0}, 10'000};
    std::vector<char> marks(row.count);
    int looks = 0;
    row.mark_negative(0, row.count, marks, [&](glm::dvec3 site) {
        ++looks;
        return ball.distance(site);
    });
    EXPECT_EQ(std::ranges::count(marks, 1), 2001);
    EXPECT_LT(looks, 40);
}

TEST(Fill, ImpossibleFillsAreRefused) {
    for (const char* fill :
         {"radius = 5", "radius = 1e-4", "radius = 0.5\ncount = 9", "name = 'empty'",
          "count = 5\nbox = {min = [5, 5, 5], max = [6, 6, 6]}", "count = 5\nsphere.radius = 1",
          "count = 5\n[[particles]]\ncount = 5"}) {
        EXPECT_THROW(scene_from(std::string("[[particles]]\n") + fill), InputError) << fill;
    }
}

} // namespace
} // namespace tumble
