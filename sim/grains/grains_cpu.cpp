// The `grains` model, compiled for the CPU back end.
#include "sim/device/cpu_device.hpp"
#include "sim/grains/physics.hpp"

namespace tumble {

template std::unique_ptr<Physics> make_grains_physics(CpuDevice&, const SolverSetup&);

} // namespace tumble
