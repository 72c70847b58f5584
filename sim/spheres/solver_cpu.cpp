// The `spheres` solver, compiled for the CPU back end.
#include "sim/device/cpu_device.hpp"
#include "sim/spheres/spheres_solver.hpp"

namespace tumble {

std::unique_ptr<Solver> make_solver_on(CpuDevice& device, const SolverSetup& setup) {
    return std::make_unique<SpheresSolver<CpuDevice>>(device, setup);
}

} // namespace tumble
