// The library sorts on CUDA: Thrust on our stream and workspace, and CUB on the used key bits.
#include "sim/device/cuda_device.hpp"
#include "sim/sort/sorter_core.hpp"
#include "sim/sort/tile_sort.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <thrust/device_ptr.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

namespace tumble {
namespace {

struct CudaLibrary {
    using Incremental = TileSort;

    static size_t radix_scratch_bytes(CudaDevice& device, uint32_t count, int bits) {
        cub::DoubleBuffer<uint32_t> none;
        size_t bytes = 0;
        check_cuda(cub::DeviceRadixSort::SortPairs(nullptr, bytes, none, none, count, 0, bits,
                                                   device.stream()),
                   "sizing cub::DeviceRadixSort");
        return bytes;
    }

    /// Thrust calls CUB with offsets of its own choice; twice CUB's need covers 64-bit ones.
    static size_t scratch_bytes(CudaDevice& device, uint32_t count) {
        return 2 * radix_scratch_bytes(device, count, 32) + 65536;
    }

    static void thrust_sort(CudaDevice& device, Workspace& workspace, uint32_t* keys,
                            uint32_t* values, uint32_t count) {
        const auto cells = thrust::device_pointer_cast(keys);
        const auto particles = thrust::device_pointer_cast(values);
        // With unsigned keys and no comparator this is a radix sort, and so stable.
        thrust::sort_by_key(thrust::cuda::par_nosync(workspace).on(device.stream()), cells,
                            cells + count, particles);
    }

    static void radix_sort(CudaDevice& device, Workspace& workspace, uint32_t* keys,
                           uint32_t* values, uint32_t count, int bits) {
        cub::DoubleBuffer<uint32_t> key_pair(keys, workspace.take_words(count));
        cub::DoubleBuffer<uint32_t> value_pair(values, workspace.take_words(count));
        size_t bytes = radix_scratch_bytes(device, count, bits);
        char* scratch = workspace.allocate(static_cast<std::ptrdiff_t>(bytes));
        check_cuda(cub::DeviceRadixSort::SortPairs(scratch, bytes, key_pair, value_pair, count, 0,
                                                   bits, device.stream()),
                   "cub::DeviceRadixSort");
        if (key_pair.Current() != keys) {
            device.copy(keys, key_pair.Current(), count * sizeof(uint32_t));
        }
        if (value_pair.Current() != values) {
            device.copy(values, value_pair.Current(), count * sizeof(uint32_t));
        }
    }
};

} // namespace

std::unique_ptr<Sorter> make_sorter_on(CudaDevice& device, uint32_t count, uint32_t key_limit) {
    return std::make_unique<SorterCore<CudaDevice, CudaLibrary>>(device, count, key_limit);
}

} // namespace tumble
