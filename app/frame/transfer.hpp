// Lends the simulation a frame's buffers, and sees that OpenGL gets what was written to them.
#pragma once

#include "app/frame/platform.hpp"
#include "render/particle_buffers.hpp"
#include "sim/solver.hpp"

#include <functional>

namespace tumble {

class Transfer {
public:
    using Use = std::function<void(const FrameBuffers&)>;

    virtual ~Transfer() = default;
    /// The buffers are valid during `use` only, for work on the device's queue.
    virtual void lend(const Use& use) = 0;
};

/// `target` is null if the platform has no context. It must outlive the transfer.
std::unique_ptr<Transfer> make_transfer(Platform& platform, uint32_t count,
                                        const render::ParticleBuffers* target);

} // namespace tumble
