// Thrust's and CUB's sorts as their manuals show them: the baselines that ours are timed beside.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace tumble {

/// On the default stream, allocating as it goes.
void plain_thrust_sort(std::uint32_t* keys, std::uint32_t* values, std::uint32_t count);

struct CubSort {
    std::uint32_t count;
    int bits;
    cudaStream_t stream;
    std::uint32_t* spare_keys = nullptr;
    std::uint32_t* spare_values = nullptr;
    void* scratch = nullptr; ///< While this is null, a call only sets `scratch_bytes`.
    std::size_t scratch_bytes = 0;

    /// Leaves the result in whichever pair of arrays suits it.
    void operator()(std::uint32_t* keys, std::uint32_t* values);
};

} // namespace tumble
