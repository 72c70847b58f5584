// A picture in host memory.
#pragma once

#include <glm/glm.hpp>

#include <vector>

namespace tumble::render {

/// Rows run from the top down. Alpha is padding, and always 255.
struct Image {
    glm::ivec2 size{0};
    std::vector<glm::u8vec4> pixels;

    Image() = default;
    explicit Image(glm::ivec2 dimensions, glm::u8vec4 colour = {0, 0, 0, 255})
        : size(dimensions), pixels(static_cast<size_t>(size.x) * size.y, colour) {}

    glm::u8vec4& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.x + x]; }
    [[nodiscard]] const glm::u8vec4& at(int x, int y) const {
        return pixels[static_cast<size_t>(y) * size.x + x];
    }
    bool operator==(const Image&) const = default;
};

} // namespace tumble::render
