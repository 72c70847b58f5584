// Finds the nearest sphere at each pixel, with compute shaders and without the rasteriser.
#pragma once

#include "render/program.hpp"

#include <functional>
#include <optional>

namespace tumble::render {

/// The `View` block of shaders/view.glsl.
struct alignas(16) View {
    glm::mat4 to_eye;
    glm::vec4 cut;
    glm::vec2 size;
    float focal;
    float near_depth;
    GLuint count;
    GLuint hidden_materials;
    uint32_t as_liquid = 0;
};

/// The depth of a pixel that shows no sphere.
constexpr GLuint no_depth = 0x7f000000;

/// Most spheres of a pile are hidden. The last picture's depth predicts which, and a second round
/// draws any that it got wrong, so history changes the time that a picture takes and never a pixel.
class Visibility {
public:
    enum class Use {
        camera, ///< In perspective, with each pixel's slot.
        shadow  ///< Orthographic, depth only.
    };

    explicit Visibility(Use use);

    /// Draws the bound `ParticleBuffers`, and leaves `view` bound for later passes.
    /// `first` may draw depths of its own once the images are bound and empty.
    void draw(const View& view, const std::function<void()>& first = {});

    [[nodiscard]] size_t bytes() const;

    // Both are GL_R32UI, and valid once something has been drawn.
    [[nodiscard]] const Texture& depths() const { return images_.value().depths; }
    [[nodiscard]] const Texture& owners() const { return images_.value().owners; }

private:
    struct Images {
        Images(glm::ivec2 size, Use use);
        Texture depths;
        Texture owners;
        Texture old_tiles;
        Texture new_tiles;
    };

    /// The phases of shaders/splat.comp.
    enum class Phase : GLuint { first_round, second_round, queued, naming };

    void clear() const;
    void draw_round(Phase round, GLuint count) const;
    void draw_queue(Phase phase) const;

    Use use_;
    bool software_ = is_software_renderer();
    Program clear_;
    Program plan_;
    Program splat_;
    Program tiles_;
    Buffer view_{sizeof(View), nullptr, GL_DYNAMIC_DRAW};
    Buffer counters_;
    Buffer queue_{0};
    GLuint queue_count_ = 0;
    std::optional<Images> images_;
};

} // namespace tumble::render
