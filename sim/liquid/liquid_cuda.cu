// The `liquid` model, compiled for the CUDA back end.
#include "sim/device/cuda_device.hpp"
#include "sim/liquid/physics.hpp"

namespace tumble {

template std::unique_ptr<Physics> make_liquid_physics(CudaDevice&, const SolverSetup&);

} // namespace tumble
