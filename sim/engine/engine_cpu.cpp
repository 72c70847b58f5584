// The engine, compiled for the CPU back end.
#include "sim/device/cpu_device.hpp"
#include "sim/engine/engine.hpp"

namespace tumble {

std::unique_ptr<Solver> make_engine(CpuDevice& device, const SolverSetup& setup) {
    return std::make_unique<Engine<CpuDevice>>(device, setup);
}

} // namespace tumble
