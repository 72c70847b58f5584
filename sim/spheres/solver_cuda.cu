// The `spheres` model, compiled for the CUDA back end.
#include "sim/device/cuda_device.hpp"
#include "sim/spheres/physics.hpp"
#include "sim/spheres/spheres_solver.hpp"

namespace tumble {

std::unique_ptr<Solver> make_spheres_solver(CudaDevice& device, const SolverSetup& setup) {
    return std::make_unique<SpheresSolver<CudaDevice>>(device, setup);
}

template std::unique_ptr<Physics> make_spheres_physics(CudaDevice&, const SolverSetup&);

} // namespace tumble
