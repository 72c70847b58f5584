// The `spheres` solver, compiled for the CUDA back end.
#include "sim/device/cuda_device.hpp"
#include "sim/spheres/spheres_solver.hpp"

namespace tumble {

std::unique_ptr<Solver> make_solver_on(CudaDevice& device, const SolverSetup& setup) {
    return std::make_unique<SpheresSolver<CudaDevice>>(device, setup);
}

} // namespace tumble
