// OpenGL buffers that CUDA can map. This folder is the only code that knows both.
#pragma once

#include "sim/device/cuda_handles.hpp"

#include <span>
#include <vector>

namespace tumble {

/// The card that the current OpenGL context runs on. Throws `RunError` if CUDA cannot share with
/// it.
int card_of_gl_context();

/// Needs the OpenGL context current, and must die before its buffers do or are resized.
class SharedBuffers {
public:
    /// `buffers` are OpenGL names.
    explicit SharedBuffers(std::span<const unsigned> buffers);

    /// While one lives, the buffers belong to work on its stream and OpenGL must leave them alone.
    class Mapping {
    public:
        Mapping(SharedBuffers& buffers, cudaStream_t stream);
        Mapping(const Mapping&) = delete;
        Mapping& operator=(const Mapping&) = delete;
        ~Mapping();

        /// May differ at every mapping, so do not keep it.
        template <class T> [[nodiscard]] T* pointer(size_t buffer) const {
            return static_cast<T*>(address(buffer));
        }

    private:
        [[nodiscard]] void* address(size_t buffer) const;

        std::vector<cudaGraphicsResource_t>* resources_;
        cudaStream_t stream_;
    };

    /// Maps them all in one call, which costs no more than mapping one.
    [[nodiscard]] Mapping map(cudaStream_t stream) { return {*this, stream}; }

private:
    std::vector<CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>> owners_;
    std::vector<cudaGraphicsResource_t> resources_; ///< The same, as the array that CUDA takes.
};

} // namespace tumble
