#include "app/bench/library_sorts.hpp"
#include "sim/device/cuda_handles.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <thrust/device_ptr.h>
#include <thrust/sort.h>

namespace tumble {

void plain_thrust_sort(std::uint32_t* keys, std::uint32_t* values, std::uint32_t count) {
    const auto first = thrust::device_pointer_cast(keys);
    thrust::sort_by_key(first, first + count, thrust::device_pointer_cast(values));
}

void CubSort::operator()(std::uint32_t* keys, std::uint32_t* values) {
    cub::DoubleBuffer<std::uint32_t> key_pair(keys, spare_keys);
    cub::DoubleBuffer<std::uint32_t> value_pair(values, spare_values);
    check_cuda(cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes, key_pair, value_pair, count,
                                               0, bits, stream),
               "cub::DeviceRadixSort");
}

} // namespace tumble
