#include "sim/device/array.hpp"
#include "sim/sort/sorter.hpp"
#include "tests/support/backends.hpp"

#include <numeric>
#include <random>

namespace tumble {
namespace {

ON_EACH_BACKEND(Sort);

/// Each method runs on the one sorter in turn, so leftovers from an earlier sort would show.
void expect_stable_order(Device& device, Sorter& sorter, const std::vector<uint32_t>& keys) {
    std::vector<uint32_t> values(keys.size());
    std::iota(values.rbegin(), values.rend(), 7U); // Falling, so that ordering by value would fail.
    std::vector<std::pair<uint32_t, uint32_t>> expected;
    expected.reserve(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) {
        expected.emplace_back(keys[i], values[i]);
    }
    std::ranges::stable_sort(expected, {}, [](const auto& pair) { return pair.first; });

    for (const SortMethod method : sort_methods) {
        const Array<uint32_t> device_keys(device, keys);
        const Array<uint32_t> device_values(device, values);
        sorter.sort(method, device_keys.data(), device_values.data(),
                    static_cast<uint32_t>(keys.size()));
        const std::vector<uint32_t> got_keys = device_keys.download();
        const std::vector<uint32_t> got_values = device_values.download();
        for (size_t i = 0; i < keys.size(); ++i) {
            ASSERT_EQ(std::pair(got_keys[i], got_values[i]), expected[i])
                << name_of(method) << " at " << i << " of " << keys.size();
        }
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
    // On a card, a kernel of its own finds the tiles' starts from 2,097,153 on.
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
