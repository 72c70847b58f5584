// The library sorts on the CPU: Thrust on TBB, and a radix sort on the used key bits in CUB's
// place.
#include "sim/device/cpu_device.hpp"
#include "sim/sort/sorter_core.hpp"

#include <thrust/sort.h>
#include <thrust/system/tbb/execution_policy.h>

#include <numeric>

namespace tumble {
namespace {

/// Takes out the pairs that break the order, sorts those, and merges them in again.
class StraySort {
public:
    StraySort(CpuDevice& /*device*/, uint32_t /*count*/) {}

    /// Returns false, with the pairs as they were, if over a third are out of order.
    bool sort(Workspace& workspace, uint32_t* keys, uint32_t* values, uint32_t count) {
        uint32_t* const kept = workspace.take_words(count); // Positions.
        uint32_t length = 0;
        strays_.clear();
        const auto order_of = [&](uint32_t at) { return uint64_t{keys[at]} << 32U | at; };
        for (uint32_t at = 0; at < count; ++at) {
            if (length == 0 || keys[kept[length - 1]] <= keys[at]) {
                kept[length++] = at;
                continue;
            }
            // One of the two is out of place, so both go.
            strays_.insert(strays_.end(), {order_of(kept[--length]), order_of(at)});
            if (strays_.size() > count / 3 + 2) {
                return false;
            }
        }
        std::ranges::sort(strays_);
        // From the top down, `kept` turns into the whole order.
        for (uint32_t to = count; !strays_.empty(); strays_.pop_back()) {
            while (length > 0 && order_of(kept[length - 1]) > strays_.back()) {
                kept[--to] = kept[--length];
            }
            kept[--to] = static_cast<uint32_t>(strays_.back());
        }
        uint32_t* const before = workspace.take_words(count);
        for (uint32_t* const words : {keys, values}) {
            std::copy_n(words, count, before);
            std::transform(kept, kept + count, words, [&](uint32_t at) { return before[at]; });
        }
        return true;
    }

private:
    std::vector<uint64_t> strays_;
};

struct CpuLibrary {
    using Incremental = StraySort;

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
