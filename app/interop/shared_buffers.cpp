#include "app/interop/shared_buffers.hpp"

#include "render/gl.hpp"

#include <cuda_gl_interop.h>

namespace tumble {

int card_of_gl_context() {
    unsigned count = 0;
    int card = 0;
    check_cuda(cudaGLGetDevices(&count, &card, 1, cudaGLDeviceListAll), "cudaGLGetDevices");
    if (count == 0) {
        throw RunError("OpenGL is not on a CUDA card");
    }
    // Some systems name a card and still cannot share with it, so try.
    check_cuda(cudaSetDevice(card), "cudaSetDevice");
    const render::Buffer trial(16);
    const SharedBuffers shared(std::array{trial.id()});
    return card;
}

SharedBuffers::SharedBuffers(std::span<const unsigned> buffers) {
    for (const GLuint buffer : buffers) {
        cudaGraphicsResource_t resource = nullptr;
        // Not write-discard: a sort reads what is there.
        check_cuda(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone),
                   "cudaGraphicsGLRegisterBuffer");
        owners_.emplace_back(resource);
        resources_.push_back(resource);
    }
}

SharedBuffers::Mapping::Mapping(SharedBuffers& buffers, cudaStream_t stream)
    : resources_(&buffers.resources_), stream_(stream) {
    check_cuda(
        cudaGraphicsMapResources(static_cast<int>(resources_->size()), resources_->data(), stream),
        "cudaGraphicsMapResources");
}

SharedBuffers::Mapping::~Mapping() {
    // A failure stays CUDA's last error, and the next launch or map reports it.
    cudaGraphicsUnmapResources(static_cast<int>(resources_->size()), resources_->data(), stream_);
}

void* SharedBuffers::Mapping::address(size_t buffer) const {
    void* data = nullptr;
    size_t bytes = 0;
    check_cuda(cudaGraphicsResourceGetMappedPointer(&data, &bytes, resources_->at(buffer)),
               "cudaGraphicsResourceGetMappedPointer");
    return data;
}

} // namespace tumble
