// Writes a scene as TOML that loads back exactly.
#pragma once

#include "sim/scene/scene.hpp"

namespace tumble {

/// Every value is spelt out, so that the file does not depend on defaults. The comments of
/// `earlier`, the text that the scene was loaded from, are kept beside their keys.
std::string scene_text(Scene scene, std::string_view earlier = {});

} // namespace tumble
