// Finds the back ends that this build and this machine have, and opens one.
#pragma once

#include "sim/device/device.hpp"

#include <vector>

namespace tumble {

class CpuDevice;
class CudaDevice;

struct CudaCard {
    std::string name;
    int major = 0; ///< Compute capability.
    int minor = 0;
    uint64_t bytes = 0;
};

struct CudaSurvey {
    std::vector<CudaCard> cards;
    std::string driver;  ///< The newest CUDA that the driver runs, such as "13.0"; empty if none.
    std::string problem; ///< When there are no cards: why, and what to do about it.
};

CudaSurvey survey_cuda();

struct DeviceRequest {
    std::optional<Backend> backend; ///< Empty: CUDA if it works, else the CPU.
    int threads = 0;                ///< For the CPU; 0 means every core.
    int card = 0;
};

struct OpenedDevice {
    std::unique_ptr<Device> device;
    std::string why_not_cuda; ///< Set when an automatic choice fell to the CPU.
};

OpenedDevice open_device(const DeviceRequest& request);

#ifdef TUMBLE_HAS_CUDA
CudaDevice& as_cuda(Device& device);
#endif
CpuDevice& as_cpu(Device& device);

/// Calls `make` with the device as its own type.
template <class Make> auto with_backend(Device& device, const Make& make) {
#ifdef TUMBLE_HAS_CUDA
    if (device.backend() == Backend::cuda) {
        return make(as_cuda(device));
    }
#endif
    return make(as_cpu(device));
}

} // namespace tumble
