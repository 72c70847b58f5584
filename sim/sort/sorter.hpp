// Sorts (cell, particle) pairs in place by any of three methods, which all give the stable order.
#pragma once

#include "sim/device/backends.hpp"

namespace tumble {

enum class SortMethod {
    thrust,     ///< `thrust::sort_by_key` over all 32 bits.
    radix,      ///< A radix sort over the bits that keys use.
    incremental ///< Quickest when the keys are nearly in order. Between steps it is a counting
                ///< sort.
};
constexpr auto names_of(SortMethod /*tag*/) {
    return std::to_array<std::string_view>({"thrust", "radix", "incremental"});
}
constexpr std::array sort_methods{SortMethod::thrust, SortMethod::radix, SortMethod::incremental};

/// Empty means automatic: Thrust once a frame, and `incremental` for the steps between.
using SortChoice = std::optional<SortMethod>;

class Sorter {
public:
    virtual ~Sorter() = default;
    /// Queues the sort. Both pointers are to the device's memory, mapped buffers included.
    virtual void sort(SortMethod method, uint32_t* keys, uint32_t* values, uint32_t count) = 0;
};

std::unique_ptr<Sorter> make_sorter_on(CpuDevice& device, uint32_t count, uint32_t key_limit);
std::unique_ptr<Sorter> make_sorter_on(CudaDevice& device, uint32_t count, uint32_t key_limit);

/// For up to `count` pairs with keys below `key_limit`. The workspace is allocated here.
inline std::unique_ptr<Sorter> make_sorter(Device& device, uint32_t count, uint32_t key_limit) {
    return with_backend(device, [&](auto& own) { return make_sorter_on(own, count, key_limit); });
}

} // namespace tumble
