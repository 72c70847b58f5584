#include "sim/device/array.hpp"
#include "sim/sort/sorter.hpp"
#include "tests/support/backends.hpp"

#ifdef TUMBLE_HAS_CUDA
#include "sim/device/cuda_device.hpp"
#include "sim/sort/tile_sort.hpp"
#endif

#include <numeric>
#include <random>

namespace tumble {
namespace {

ON_EACH_BACKEND(Sort);

/// `sort` takes the keys and values in device memory.
template <class Use>
void expect_stable(Device& device, const std::vector<uint32_t>& keys, std::string_view name,
                   const Use& sort) {
    std::vector<uint32_t> values(keys.size());
    std::iota(values.rbegin(), values.rend(), 7U); // Falling, so that ordering by value would fail.
    std::vector<std::pair<uint32_t, uint32_t>> expected;
    expected.reserve(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) {
        expected.emplace_back(keys[i], values[i]);
    }
    std::ranges::stable_sort(expected, {}, [](const auto& pair) { return pair.first; });

    const Array<uint32_t> device_keys(device, keys);
    const Array<uint32_t> device_values(device, values);
    sort(device_keys.data(), device_values.data());
    const std::vector<uint32_t> got_keys = device_keys.download();
    const std::vector<uint32_t> got_values = device_values.download();
    for (size_t i = 0; i < keys.size(); ++i) {
        ASSERT_EQ(std::pair(got_keys[i], got_values[i]), expected[i])
            << name << " at " << i << " of " << keys.size();
    }
}

/// Each method runs on the one sorter in turn, so leftovers from an earlier sort would show.
void expect_stable_order(Device& device, Sorter& sorter, const std::vector<uint32_t>& keys) {
    for (const SortMethod method : sort_methods) {
        expect_stable(device, keys, name_of(method), [&](uint32_t* cells, uint32_t* values) {
            sorter.sort(method, cells, values, static_cast<uint32_t>(keys.size()));
        });
    }
}

TEST_P(Sort, EveryMethodEqualsStableSort) {
    std::mt19937 random(1);
    // Thrust on TBB changes algorithm at 131,072.
    for (const uint32_t count : {0U, 1U, 2U, 33U, 5000U, 140'001U}) {
        for (const uint32_t limit : {1U, 3U, 256U, 257U, 2 * count + 1, ~0U}) {
            const auto sorter = make_sorter(device(), count, limit);
            std::vector<uint32_t> keys(count);
            std::ranges::generate(keys, [&] { return random() % limit; });
            expect_stable_order(device(), *sorter, keys);
        }
    }
}

TEST_P(Sort, NearlySortedKeysWithStraysGapsAndRuns) {
    std::mt19937 random(2);
    // On a card, the tiles are sorted in place from 2,097,153 on.
    for (const uint32_t count : {1000U, 1024U, 1030U, 70'001U, 2'200'000U}) {
        for (const uint32_t strays : {0U, 3U, 25U}) { // Per cent.
            std::vector<uint32_t> keys(count);
            uint32_t key = 0;
            for (uint32_t& it : keys) {
                key += random() % 3000 == 0 ? random() % 1'000'000 : random() % 4 / 2;
                it = key;
            }
            for (uint32_t i = 0; i < uint64_t{count} * strays / 100; ++i) {
                keys[random() % count] = keys[random() % count];
            }
            expect_stable_order(device(), *make_sorter(device(), count + 5000, key + 1), keys);
        }
    }
}

#ifdef TUMBLE_HAS_CUDA
// Strays that all go one way shift the output, here by up to many tiles. The sorter would hide a
// failure by turning to the radix sort, so this calls the tile sort itself.
TEST(TileSort, CopesWithOutputFarFromItsInput) {
    SKIP_WITHOUT_CUDA();
    const std::unique_ptr<Device> device = open_device({.backend = Backend::cuda}).device;
    std::mt19937 random(4);
    // From 16,777,217 on, a block places its tiles in several rounds.
    for (const auto [count, hop] : {std::pair<uint32_t, int64_t>{500'000, 50'000},
                                    {2'200'001, 300},
                                    {2'200'001, -300'000},
                                    {16'800'000, 300'000}}) {
        std::vector<uint32_t> keys(count);
        for (uint32_t i = 0; i < count; ++i) {
            const int64_t hopped = i / 2 + hop;
            keys[i] = random() % 20 == 0 && hopped >= 0 && hopped < count / 2 ? hopped : i / 2;
        }
        Workspace workspace(*device, count, 0);
        expect_stable(*device, keys, "tiles", [&](uint32_t* cells, uint32_t* values) {
            EXPECT_TRUE(TileSort(as_cuda(*device), count).sort(workspace, cells, values, count));
        });
    }
}
#endif

TEST_P(Sort, OneSorterFollowsACountThatGrowsAndShrinks) {
    constexpr uint32_t most = 90'000;
    const auto sorter = make_sorter(device(), most, most);
    std::mt19937 random(3);
    // On a card, a kernel of its own chooses the tiles' ranges from 63,489 on.
    for (const uint32_t count : {most, 3000U, 63'488U, 5U, 63'489U, 40'000U, most}) {
        std::vector<uint32_t> keys(count);
        for (uint32_t i = 0; i < count; ++i) {
            keys[i] = random() % 20 == 0 ? random() % count : i;
        }
        expect_stable_order(device(), *sorter, keys);
    }
}

TEST_P(Sort, ACrowdedKeyDoesNotDisturbTheNextSort) {
    constexpr uint32_t count = 300'000;
    const auto sorter = make_sorter(device(), count, count);
    std::vector<uint32_t> keys(count, count - 1);
    expect_stable_order(device(), *sorter, keys);
    for (uint32_t i = 0; i < count; ++i) {
        keys[i] = (i * 7 / 10 + (i % 20 == 0 ? 999 : 0)) % count;
    }
    expect_stable_order(device(), *sorter, keys);
}

} // namespace
} // namespace tumble
