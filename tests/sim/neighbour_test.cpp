// The neighbour search against brute force. Lists are compared whole, so a repeat fails too.
#include "sim/grid/neighbours.hpp"
#include "sim/solver.hpp"
#include "tests/support/backends.hpp"

#include <numbers>
#include <random>
#include <set>

namespace tumble {
namespace {

ON_EACH_BACKEND(Neighbours);

struct Cloud {
    Coordinates coordinates;
    Particles particles{};

    void add(glm::dvec3 position, float radius) {
        const Kind kind{radius, 1};
        const auto index = std::ranges::find(particles.kinds, kind) - particles.kinds.begin();
        if (index == std::ssize(particles.kinds)) {
            particles.kinds.push_back(kind);
        }
        particles.motions.push_back({glm::vec3(0), particles.size()});
        particles.places.push_back({coordinates.to_fixed(position), static_cast<uint32_t>(index)});
    }

    /// Distance over the sum of the radii.
    [[nodiscard]] double separation(uint32_t a, uint32_t b) const {
        const Place& first = particles.places[a];
        const Place& second = particles.places[b];
        return glm::length(glm::dvec3(first.point - second.point) * coordinates.unit) /
               (particles.kinds[first.kind].radius + particles.kinds[second.kind].radius);
    }
};

/// Returns the number of contacts. Pairs within rounding of just touching may go either way.
size_t expect_brute_force(Device& device, const Cloud& cloud, uint32_t table_size = 0) {
    constexpr double rounding = 1e-6;
    std::vector<ContactPair> expected;
    for (uint32_t a = 0; a < cloud.particles.size(); ++a) {
        for (uint32_t b = 0; b < cloud.particles.size(); ++b) {
            if (a != b && cloud.separation(a, b) < 1 - rounding) {
                expected.push_back({a, b});
            }
        }
    }
    std::vector<ContactPair> found =
        make_solver(device, {&cloud.particles, cloud.coordinates, table_size})->contacts({});
    std::erase_if(found, [&](ContactPair it) {
        return std::abs(cloud.separation(it.own, it.other) - 1) <= rounding;
    });
    EXPECT_EQ(found.size(), expected.size());
    EXPECT_TRUE(found == expected);
    return expected.size();
}

glm::dvec3 random_point(std::mt19937& random, glm::dvec3 min, glm::dvec3 max) {
    std::uniform_real_distribution<double> unit;
    return glm::mix(min, max, glm::dvec3{unit(random), unit(random), unit(random)});
}

TEST_P(Neighbours, RandomCloudsMatchBruteForceAtAnyTableSize) {
    size_t contacts = 0;
    for (uint32_t seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const glm::dvec3 min = random_point(random, glm::dvec3(-50), glm::dvec3(50));
        // From one cell across, to a speck in a huge domain.
        const glm::dvec3 extent =
            glm::exp(random_point(random, glm::dvec3(-1.5), glm::dvec3(seed % 3 == 0 ? 8 : 1.5)));
        const glm::dvec3 patch = glm::min(extent, 2.0);
        const glm::dvec3 corner = seed % 2 == 0 ? min : min + extent - patch;
        Cloud cloud{Coordinates::spanning(min, min + extent)};
        for (int i = 0; i < 600; ++i) {
            const float radius =
                seed % 4 == 1 ? 0.02F * static_cast<float>(1 + random() % 5) : 0.1F;
            cloud.add(random_point(random, corner + 1e-3, corner + patch - 1e-3), radius);
        }
        for (const uint32_t table_size : {0U, 32U, 64U, 1024U}) {
            contacts += expect_brute_force(device(), cloud, table_size);
        }
    }
    EXPECT_GT(contacts, 100'000U);
}

TEST_P(Neighbours, PairsThatBarelyTouchAreFoundInEveryDirection) {
    std::mt19937 random(5);
    Cloud cloud{Coordinates::spanning(glm::dvec3(-20), glm::dvec3(20))};
    for (int pair = 0; pair < 1500; ++pair) {
        const glm::dvec3 centre = random_point(random, glm::dvec3(-19), glm::dvec3(19));
        const glm::dvec3 direction =
            glm::normalize(random_point(random, glm::dvec3(-1), glm::dvec3(1)));
        cloud.add(centre, 0.1F);
        cloud.add(centre + direction * 0.19999, 0.1F);
    }
    EXPECT_GE(expect_brute_force(device(), cloud), 3000U);
}

TEST_P(Neighbours, TouchingAcrossZeroAndAtNegativeCoordinates) {
    Cloud across{Coordinates::spanning(glm::dvec3(-1), glm::dvec3(1))};
    across.add({-0.09, 0, 0}, 0.1F);
    across.add({0.09, 0, 0}, 0.1F);
    EXPECT_EQ(expect_brute_force(device(), across), 2U);

    Cloud negative{Coordinates::spanning(glm::dvec3(-9), glm::dvec3(-7))};
    for (int i = 0; i < 10; ++i) {
        negative.add({-8.85 + 0.19 * i, -8, -7.2}, 0.1F);
    }
    EXPECT_EQ(expect_brute_force(device(), negative), 18U);
}

TEST_P(Neighbours, OppositeWallsAreNotAdjacent) {
    Cloud cloud{Coordinates::spanning(glm::dvec3(0), glm::dvec3(1))};
    cloud.add({0.01, 0.5, 0.5}, 0.1F);
    cloud.add({0.99, 0.5, 0.5}, 0.1F);
    EXPECT_EQ(expect_brute_force(device(), cloud, 32), 0U);
}

TEST_P(Neighbours, FiveThousandInOneCell) {
    std::mt19937 random(2);
    Cloud cloud{Coordinates::spanning(glm::dvec3(0), glm::dvec3(10))};
    cloud.add(glm::dvec3(9), 0.5F); // Makes the cells a metre wide.
    for (int i = 0; i < 5000; ++i) {
        cloud.add(random_point(random, glm::dvec3(2.1), glm::dvec3(2.9)), 0.05F);
    }
    EXPECT_GT(expect_brute_force(device(), cloud), 100'000U);
}

TEST_P(Neighbours, OneBigSphereTouchedByThreeHundredSmall) {
    Cloud cloud{Coordinates::spanning(glm::dvec3(-3), glm::dvec3(3))};
    cloud.add(glm::dvec3(0), 1);
    for (int i = 0; i < 300; ++i) {
        const double z = (i + 0.5) / 150 - 1;
        const double turn = i * std::numbers::pi * (3 - std::sqrt(5.0));
        cloud.add(
            1.04 * glm::dvec3(std::sqrt(1 - z * z) * glm::dvec2(std::cos(turn), std::sin(turn)), z),
            0.05F);
    }
    EXPECT_EQ(expect_brute_force(device(), cloud), 600U);
    EXPECT_EQ(make_solver(device(), {&cloud.particles, cloud.coordinates})->contacts(0).size(),
              300U);
}

TEST_P(Neighbours, AcrossTheStripsOfAWideGrid) {
    constexpr uint32_t table_size = 1U << 20U;
    std::mt19937 random(table_size);
    Cloud cloud{Coordinates::spanning(glm::dvec3(0), glm::dvec3(400, 400, 4.5))};
    ASSERT_NE(HashGrid::make(cloud.coordinates, 1, 0, table_size).stride_strip, 0U);
    for (int i = 0; i < 2100; ++i) {
        const double seam = 64.0 * (i % 7);
        cloud.add(random_point(random, {0, std::max(seam - 3, 0.0), 0}, {6, seam + 3, 4.5}), 0.5F);
    }
    EXPECT_GT(expect_brute_force(device(), cloud, table_size), 10'000U);
}

TEST(HashGrid, TheFloorOfAWideGridSharesNoKeyAtAnyFilling) {
    const Coordinates box = Coordinates::spanning(glm::dvec3(0), glm::dvec3(512));
    for (const uint32_t particles : {1U << 24U, 1U << 25U, 1U << 26U}) {
        const HashGrid grid = HashGrid::make(box, 1, particles);
        EXPECT_EQ(grid.stride_strip != 0, particles == 1U << 26U);
        std::set<uint32_t> rows;
        for (uint32_t row = 0; row < 512 * 100; ++row) {
            rows.insert(grid.key(glm::uvec3(0, row % 512, row / 512) << subcell_bits));
        }
        EXPECT_EQ(rows.size(), 512U * 100) << particles;
    }
}

TEST(HashGrid, MemoryFollowsTheCountAndNotTheVolume) {
    const Coordinates huge = Coordinates::spanning(glm::dvec3(0), glm::dvec3(600));
    EXPECT_LT(HashGrid::make(huge, 0.01, 1000).key_limit, 4000 + max_cells_per_axis);
}

TEST(HashGrid, ATallColumnInAWideDomainSpreadsOverTheTable) {
    const Coordinates wide = Coordinates::spanning(glm::dvec3(0), glm::dvec3(1024));
    const HashGrid grid = HashGrid::make(wide, 1, 16 * 16 * 512);
    std::vector<int> cells_with_key(grid.key_limit);
    for (uint32_t i = 0; i < 16 * 16 * 512; ++i) {
        ++cells_with_key[grid.key(glm::uvec3(i % 16, i / 16 % 16, i / 256) << subcell_bits)];
    }
    EXPECT_LE(std::ranges::max(cells_with_key), 4);
}

} // namespace
} // namespace tumble
