// A simulation's particles as the rows of an export.
#pragma once

#include "app/formats/formats.hpp"
#include "sim/simulation.hpp"

namespace tumble {

/// In id order, with the model's fields, and with whatever else an import needs to restore them.
/// The rows refer to `particles`.
Rows rows_of(const Particles& particles, const Scene& scene, std::optional<size_t> material = {});

/// Every column at full precision. The rows refer to `table`.
Rows rows_of(const PointTable& table);

} // namespace tumble
