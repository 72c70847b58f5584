// Turns walls into the triangles and sharp edges that are drawn.
#pragma once

#include "render/walls.hpp"
#include "sim/walls/surface.hpp"

namespace tumble {

/// In metres from `origin`, among the wall's own pieces.
render::WallMesh mesh_of(const Surface& surface, glm::dvec3 origin);

} // namespace tumble
