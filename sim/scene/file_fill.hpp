// The fills whose particles come from a file.
#pragma once

#include "sim/scene/fill.hpp"

namespace tumble {

/// Throws `ParameterError`, with the file and line of a particle that cannot be used.
FillPlan plan_file_fill(const Scene& scene, size_t fill);

void add_file_fill(const Scene& scene, const FillPlan& plan, Population& population);

} // namespace tumble
