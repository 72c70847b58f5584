#include "sim/device/backends.hpp"

#include "sim/device/cpu_device.hpp"
#include "sim/errors.hpp"

#ifdef TUMBLE_HAS_CUDA
#include "sim/device/cuda_device.hpp"
#endif

#include <format>

namespace tumble {
namespace {

std::unique_ptr<Device> open_cuda([[maybe_unused]] int card) {
    const CudaSurvey survey = survey_cuda();
#ifdef TUMBLE_HAS_CUDA
    if (!survey.cards.empty()) {
        return std::make_unique<CudaDevice>(card);
    }
#endif
    throw RunError(survey.problem);
}

} // namespace

#ifdef TUMBLE_HAS_CUDA

CudaSurvey survey_cuda() {
    CudaSurvey survey;
    int version = 0;
    check_cuda(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
    if (version != 0) {
        survey.driver = std::format("{}.{}", version / 1000, version % 1000 / 10);
    }
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess || count == 0) {
        static_cast<void>(cudaGetLastError());
        survey.problem =
            std::format("{}; CUDA needs an NVIDIA card (Turing or newer) and driver 580 or newer",
                        version == 0 ? "no NVIDIA driver was found" : cudaGetErrorString(status));
        return survey;
    }
    for (int card = 0; card < count; ++card) {
        cudaDeviceProp properties{};
        check_cuda(cudaGetDeviceProperties(&properties, card), "cudaGetDeviceProperties");
        survey.cards.push_back(
            {properties.name, properties.major, properties.minor, properties.totalGlobalMem});
    }
    return survey;
}

CudaDevice& as_cuda(Device& device) { return dynamic_cast<CudaDevice&>(device); }

#else

CudaSurvey survey_cuda() {
    return {{}, {}, "this build has no CUDA; build with ./dev start, or put nvcc on the PATH"};
}

#endif

CpuDevice& as_cpu(Device& device) { return dynamic_cast<CpuDevice&>(device); }

OpenedDevice open_device(const DeviceRequest& request) {
    std::string why_not_cuda;
    if (request.backend != Backend::cpu) {
        try {
            return {open_cuda(request.card), {}};
        } catch (const RunError& error) {
            if (request.backend == Backend::cuda) {
                throw RunError(std::format("CUDA cannot be used: {}", error.what()));
            }
            why_not_cuda = error.what();
        }
    }
    return {std::make_unique<CpuDevice>(request.threads), why_not_cuda};
}

} // namespace tumble
