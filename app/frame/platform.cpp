#include "app/frame/platform.hpp"

#include "sim/errors.hpp"

#ifdef TUMBLE_HAS_CUDA
#include "app/interop/shared_buffers.hpp"
#endif

#include <format>

namespace tumble {
namespace {

struct Sharing {
    std::optional<int> card;
    std::string problem;
};

Sharing find_shared_card([[maybe_unused]] const render::Context& context) {
#ifdef TUMBLE_HAS_CUDA
    try {
        return {card_of_gl_context(), {}};
    } catch (const RunError& error) {
        return {std::nullopt,
                std::format(
                    "CUDA cannot share buffers with OpenGL on {} ({}). For interop, run OpenGL "
                    "on the NVIDIA card: on a hybrid laptop set __NV_PRIME_RENDER_OFFLOAD=1 and "
                    "__GLX_VENDOR_LIBRARY_NAME=nvidia; WSL2 and most remote desktops have none",
                    context.info().renderer, error.what())};
    }
#else
    return {};
#endif
}

} // namespace

Platform open_platform(const PlatformRequest& request, std::unique_ptr<render::Context> context) {
    DeviceRequest wanted = request.device;
    if (request.transfer == TransferKind::interop) {
        if (wanted.backend == Backend::cpu) {
            throw InputError(
                "--transfer interop needs CUDA; with --backend cpu use --transfer copy");
        }
        wanted.backend = Backend::cuda;
    }
    Sharing sharing;
    if (context && wanted.backend != Backend::cpu && !survey_cuda().cards.empty()) {
        sharing = find_shared_card(*context);
        wanted.card = sharing.card.value_or(wanted.card);
    }
    auto [device, why_not_cuda] = open_device(wanted);

    Platform platform{std::move(context), std::move(device), TransferKind::none, {}};
    const bool on_cuda = platform.device->backend() == Backend::cuda;
    if (platform.context) {
        const bool interop = on_cuda && sharing.card && request.transfer != TransferKind::copy;
        platform.transfer = interop ? TransferKind::interop : TransferKind::copy;
    }
    if (request.transfer == TransferKind::interop && platform.transfer != TransferKind::interop) {
        throw RunError("--transfer interop: " + sharing.problem);
    }
    if (!why_not_cuda.empty()) {
        platform.advice = std::format("backend = cpu, transfer = {}: {}",
                                      name_of(platform.transfer), why_not_cuda);
    } else if (on_cuda && !request.transfer && !sharing.problem.empty()) {
        platform.advice = "transfer = copy: " + sharing.problem;
    }
    return platform;
}

Platform open_headless_platform(const PlatformRequest& request, bool pictures) {
    const bool needs_context = pictures || request.transfer.has_value();
    return open_platform(
        request, needs_context ? render::open_headless_context({.cuda_card = request.device.card})
                               : nullptr);
}

} // namespace tumble
