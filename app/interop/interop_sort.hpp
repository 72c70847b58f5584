// Sorts two OpenGL storage buffers of 32-bit words, the second by the first, without leaving the
// card.
#pragma once

#include "app/interop/shared_buffers.hpp"
#include "sim/device/cuda_device.hpp"
#include "sim/sort/sorter.hpp"

namespace tumble {

class InteropSort {
public:
    /// `keys` and `values` name buffers of at least `count` words. Keys must be below `key_limit`.
    InteropSort(CudaDevice& device, unsigned keys, unsigned values, uint32_t count,
                uint32_t key_limit)
        : device_(&device), count_(count), sorter_(make_sorter(device, count, key_limit)),
          buffers_(std::array{keys, values}) {}

    /// OpenGL commands issued before this call finish first, and later ones see the sorted buffers.
    void sort(SortMethod method = SortMethod::thrust) {
        const SharedBuffers::Mapping mapping = buffers_.map(device_->stream());
        sorter_->sort(method, mapping.pointer<uint32_t>(0), mapping.pointer<uint32_t>(1), count_);
    }

private:
    CudaDevice* device_;
    uint32_t count_;
    std::unique_ptr<Sorter> sorter_;
    SharedBuffers buffers_;
};

} // namespace tumble
