// The library sorts on the CPU: Thrust on TBB, and a radix sort on the used key bits in CUB's
// place.
#include "sim/device/cpu_device.hpp"
#include "sim/sort/sorter_core.hpp"

#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>

#include <numeric>

namespace tumble {
namespace {

struct CpuLibrary {
    static constexpr uint32_t crowd_limit = 128;

    static size_t scratch_bytes(CpuDevice& /*device*/, uint32_t /*count*/) { return 0; }

    static void thrust_sort(CpuDevice& device, Workspace& workspace, uint32_t* keys,
                            uint32_t* values, uint32_t count) {
        // On TBB, sort_by_key is a stable merge sort over stable serial sorts.
        device.execute(
            [&] { thrust::sort_by_key(thrust::tbb::par(workspace), keys, keys + count, values); });
    }

    static void radix_sort(CpuDevice& device, Workspace& workspace, uint32_t* keys,
                           uint32_t* values, uint32_t count, int bits) {
        constexpr int widest_digit = 11;
        const int passes = (bits + widest_digit - 1) / widest_digit;
        const int width = (bits + passes - 1) / passes;
        const uint32_t mask = (1U << width) - 1;
        std::pair from{keys, values};
        std::pair to{workspace.take_words(count), workspace.take_words(count)};
        for (int shift = 0; shift < bits; shift += width) {
            std::array<uint32_t, 1U << widest_digit> next{};
            for (uint32_t i = 0; i < count; ++i) {
                ++next[(from.first[i] >> shift) & mask];
            }
            std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
            for (uint32_t i = 0; i < count; ++i) {
                const uint32_t slot = next[(from.first[i] >> shift) & mask]++;
                to.first[slot] = from.first[i];
                to.second[slot] = from.second[i];
            }
            std::swap(from, to);
        }
        if (from.first != keys) {
            device.copy(keys, from.first, count * sizeof(uint32_t));
            device.copy(values, from.second, count * sizeof(uint32_t));
        }
    }
};

} // namespace

std::unique_ptr<Sorter> make_sorter_on(CpuDevice& device, uint32_t count, uint32_t key_limit) {
    return std::make_unique<SorterCore<CpuDevice, CpuLibrary>>(device, count, key_limit);
}

} // namespace tumble
