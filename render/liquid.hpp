// Draws particles as the surface of a liquid, over a picture of what is behind them.
#pragma once

#include "render/visibility.hpp"

namespace tumble::render {

class LiquidPainter {
public:
    /// The picture of everything else goes here first, as linear colour and depth.
    const Texture& behind(glm::ivec2 size);

    /// The particles, `View` and `Look` must be bound, with `nearest` drawn. Writes image 3.
    void draw(const Visibility& nearest, GLuint particles, glm::vec3 box, float radius,
              bool shadows);

    [[nodiscard]] size_t bytes() const;

private:
    struct Images {
        explicit Images(glm::ivec2 size)
            : behind(size, GL_RGBA32F), front(size, GL_RG32F), spare(size, GL_RG32F) {}
        Texture behind;
        Texture front; ///< Depth and foam.
        Texture spare;
    };

    /// How much liquid is where, for its thickness along any ray.
    struct Volume {
        explicit Volume(glm::ivec3 cells);
        glm::ivec3 shape;
        Name sums;
        Name shares;
    };

    void fill_volume(GLuint particles, glm::vec3 box, float radius);
    void smooth_front();

    Program volume_program_{{"liquid_volume.comp"}};
    Program smoothing_{{"liquid_smooth.comp"}};
    std::array<std::optional<Program>, 2> shaders_;
    std::optional<Images> images_;
    std::optional<Volume> volume_;
};

} // namespace tumble::render
