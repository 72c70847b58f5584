// Translates a scene's camera and look into what the renderer takes.
#pragma once

#include "app/frame/frame_loop.hpp"

namespace tumble {

/// In the renderer's coordinates, which start from the middle of the box.
render::Camera camera_of(const Scene& scene, glm::ivec2 size);

/// What the ends of the colour map stand for.
struct ColourScale {
    double min = 0;
    double max = 1;
    std::string_view unit;
};

/// Empty if the colours are not a number's.
std::optional<ColourScale> colour_scale(const Scene& scene, const FrameFacts& facts);

render::Shot shot_of(const Scene& scene, const FrameFacts& facts, glm::ivec2 size, Quality quality);

} // namespace tumble
