#include "app/frame/transfer.hpp"

#include "sim/device/array.hpp"

#ifdef TUMBLE_HAS_CUDA
#include "app/interop/shared_buffers.hpp"
#include "sim/device/cuda_device.hpp"
#endif

namespace tumble {
namespace {

#ifdef TUMBLE_HAS_CUDA
class InteropTransfer final : public Transfer {
public:
    InteropTransfer(CudaDevice& device, const render::ParticleBuffers& target)
        : device_(&device), shared_(target.per_frame()), has_fields_(target.has_fields) {}

    void lend(const Use& use) override {
        const SharedBuffers::Mapping mapping = shared_.map(device_->stream());
        use({mapping.pointer<uint32_t>(0), mapping.pointer<uint32_t>(1),
             mapping.pointer<DrawnSphere>(2), mapping.pointer<Motion>(3),
             has_fields_ ? mapping.pointer<DrawnFields>(4) : nullptr});
    }

private:
    CudaDevice* device_;
    SharedBuffers shared_;
    bool has_fields_;
};
#endif

class NoTransfer final : public Transfer {
public:
    NoTransfer(Device& device, uint32_t count) : cells_(device, count), indices_(device, count) {}

    void lend(const Use& use) override { use({cells_.data(), indices_.data()}); }

private:
    Array<uint32_t> cells_;
    Array<uint32_t> indices_;
};

class CopyTransfer final : public Transfer {
public:
    CopyTransfer(Device& device, const render::ParticleBuffers& target)
        : device_(&device), target_(&target), cells_(device, target.room),
          indices_(device, target.room), spheres_(device, target.room),
          motions_(device, target.room), fields_(device, target.has_fields ? target.room : 0) {
        if (device.backend() != Backend::cpu) {
            staging_.emplace(device, spheres_.bytes(), Memory::host_visible);
        }
    }

    void lend(const Use& use) override {
        use({cells_.data(), indices_.data(), spheres_.data(), motions_.data(),
             target_->has_fields ? fields_.data() : nullptr});
        upload(cells_, target_->cells);
        upload(indices_, target_->indices);
        upload(spheres_, target_->spheres);
        upload(motions_, target_->motions);
        if (target_->has_fields) {
            upload(fields_, target_->fields);
        }
    }

private:
    template <class T> void upload(const Array<T>& from, const render::Buffer& to) {
        const size_t bytes = target_->count * sizeof(T);
        const void* on_host = from.data();
        if (staging_) {
            device_->download(staging_->data(), from.data(), bytes);
            on_host = staging_->data();
        }
        to.write(on_host, bytes);
    }

    Device* device_;
    const render::ParticleBuffers* target_;
    Array<uint32_t> cells_;
    Array<uint32_t> indices_;
    Array<DrawnSphere> spheres_;
    Array<Motion> motions_;
    Array<DrawnFields> fields_;
    std::optional<Array<std::byte>> staging_;
};

} // namespace

std::unique_ptr<Transfer> make_transfer(Platform& platform, uint32_t count,
                                        const render::ParticleBuffers* target) {
    if (target == nullptr) {
        return std::make_unique<NoTransfer>(*platform.device, count);
    }
#ifdef TUMBLE_HAS_CUDA
    if (platform.transfer == TransferKind::interop) {
        return std::make_unique<InteropTransfer>(as_cuda(*platform.device), *target);
    }
#endif
    return std::make_unique<CopyTransfer>(*platform.device, *target);
}

} // namespace tumble
