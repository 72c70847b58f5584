// The engine, compiled for the CUDA back end.
#include "sim/device/cuda_device.hpp"
#include "sim/engine/engine.hpp"

namespace tumble {

std::unique_ptr<Solver> make_engine(CudaDevice& device, const SolverSetup& setup) {
    return std::make_unique<Engine<CudaDevice>>(device, setup);
}

} // namespace tumble
