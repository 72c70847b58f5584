// Meshes on their way out.
#pragma once

#include "app/formats/formats.hpp"

namespace tumble {

/// Binary, which keeps every bit. Throws `RunError`.
void write_stl(const fs::path& path, const Mesh& mesh);

} // namespace tumble
