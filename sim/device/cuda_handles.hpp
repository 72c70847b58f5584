// Error checks and owners for the CUDA runtime's handles.
#pragma once

#include "sim/errors.hpp"

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

namespace tumble {

inline void check_cuda(cudaError_t status, const char* call) {
    if (status != cudaSuccess) {
        static_cast<void>(cudaGetLastError()); // Or the next launch would report it again.
        throw RunError(std::string(call) + " failed: " + cudaGetErrorString(status) + " (error " +
                       std::to_string(status) + ")");
    }
}

template <auto Destroy> struct CudaDeleter {
    template <class Handle> void operator()(Handle handle) const noexcept {
        if (Destroy(handle) != cudaSuccess) {
            static_cast<void>(cudaGetLastError()); // Or some later call would be blamed for it.
        }
    }
};

template <class Handle, auto Destroy>
using CudaOwner = std::unique_ptr<std::remove_pointer_t<Handle>, CudaDeleter<Destroy>>;

} // namespace tumble
