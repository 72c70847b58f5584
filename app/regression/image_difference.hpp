// Decides whether two pictures show the same thing.
#pragma once

#include "render/image.hpp"

#include <string>

namespace tumble {

/// Drivers differ in rounding and in scattered pixels along edges. A real change is a patch of
/// differing pixels, a great many of them, or a shift in the whole picture's colour.
struct ImageDifference {
    bool alike = false;
    std::string summary;
    render::Image picture; ///< The first image, dimmed, with differing pixels in red.
};

ImageDifference compare_images(const render::Image& expected, const render::Image& actual);

} // namespace tumble
