// The `liquid` model, compiled for the CPU back end.
#include "sim/device/cpu_device.hpp"
#include "sim/liquid/physics.hpp"

namespace tumble {

template std::unique_ptr<Physics> make_liquid_physics(CpuDevice&, const SolverSetup&);

} // namespace tumble
