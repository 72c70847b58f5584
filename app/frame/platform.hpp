// Chooses the back end, the OpenGL context and the way that particles get from one to the other.
#pragma once

#include "render/context.hpp"
#include "sim/device/backends.hpp"

namespace tumble {

enum class TransferKind { interop, copy, none };
constexpr auto names_of(TransferKind /*tag*/) {
    return std::to_array<std::string_view>({"interop", "copy", "none"});
}

struct PlatformRequest {
    DeviceRequest device;
    std::optional<TransferKind> transfer; ///< Empty: interop if it works.
};

/// Must outlive everything that is made on its device or in its context.
struct Platform {
    std::unique_ptr<render::Context> context; ///< Null if the transfer is `none`.
    std::unique_ptr<Device> device;
    TransferKind transfer = TransferKind::none;
    /// Why an automatic choice fell short of CUDA with interop, and how to get that. One line.
    std::string advice;
};

/// With no context, nothing can be drawn. Throws if a choice that was insisted on is impossible.
Platform open_platform(const PlatformRequest& request, std::unique_ptr<render::Context> context);

/// Makes a context with no window, if there will be pictures or the request names a transfer.
Platform open_headless_platform(const PlatformRequest& request, bool pictures);

} // namespace tumble
