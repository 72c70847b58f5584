// The `spheres` model, compiled for the CPU back end.
#include "sim/device/cpu_device.hpp"
#include "sim/spheres/physics.hpp"
#include "sim/spheres/spheres_solver.hpp"

namespace tumble {

std::unique_ptr<Solver> make_spheres_solver(CpuDevice& device, const SolverSetup& setup) {
    return std::make_unique<SpheresSolver<CpuDevice>>(device, setup);
}

template std::unique_ptr<Physics> make_spheres_physics(CpuDevice&, const SolverSetup&);

} // namespace tumble
