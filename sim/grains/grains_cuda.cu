// The `grains` model, compiled for the CUDA back end.
#include "sim/device/cuda_device.hpp"
#include "sim/grains/physics.hpp"

namespace tumble {

template std::unique_ptr<Physics> make_grains_physics(CudaDevice&, const SolverSetup&);

} // namespace tumble
