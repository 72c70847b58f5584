// Draws the particles and their stage into an off-screen picture.
#pragma once

#include "render/camera.hpp"
#include "render/liquid.hpp"
#include "render/particle_buffers.hpp"
#include "render/visibility.hpp"
#include "render/walls.hpp"

namespace tumble::render {

/// Everything about a picture but the particles. Lengths are metres from the middle of the box.
struct Shot {
    glm::ivec2 size{1};
    Camera camera;
    bool occlusion = false; ///< Soft shadows and ambient occlusion.
    bool anti_aliasing = false;
    bool surface = false; ///< Whether the particles are drawn as a liquid. The buffers need fields.

    glm::vec3 half_box{1};
    bool box_edges = true;
    glm::vec4 ball{0};                  ///< Centre and radius.
    std::optional<glm::vec3> cell_size; ///< Set to outline the occupied cells.
    glm::vec4 cut{0};                   ///< Hides centres with dot(xyz, centre) > w.
    GLuint hidden_materials = 0;        ///< One bit each.
    float typical_radius = 1;
    std::vector<DrawnWall> walls; ///< At most `max_walls`.

    GLuint field = 0; ///< See shaders/colour.glsl.
    glm::vec2 field_range{0, 1};
    std::array<glm::vec4, 9> colour_map{}; ///< Evenly spaced, in sRGB.
    std::array<glm::vec4, 32> material_colours{};
};

/// The particle at a pixel.
struct Hit {
    GLuint id;
    GLuint cell;
    glm::vec4 sphere;
    glm::vec3 velocity;
    float depth;
};

constexpr int max_picture_side = 8192; ///< With anti-aliasing, what OpenGL 4.5 guarantees.

class Renderer {
public:
    void draw(const ParticleBuffers& particles, const Shot& shot);

    [[nodiscard]] size_t bytes() const;

    // These refer to the latest picture.
    [[nodiscard]] const Texture& picture() const { return target_.value().picture; }
    [[nodiscard]] const Visibility& visibility() const { return camera_; }
    /// Copies it to a rectangle of a framebuffer, counted from the bottom left.
    void present(GLuint framebuffer, glm::ivec2 corner, glm::ivec2 size) const;
    /// `pixel` is counted from the top left. Waits for the device.
    [[nodiscard]] std::optional<Hit> pick(const ParticleBuffers& particles, glm::ivec2 pixel) const;

private:
    struct Target {
        explicit Target(glm::ivec2 size) : picture(size, GL_RGBA8), framebuffer(picture) {}
        Texture picture;
        Framebuffer framebuffer;
    };

    const Program& shader_for(const Shot& shot);
    void draw_shadows(View view, const Shot& shot);
    void draw_solids(Visibility& visibility, const View& view, const Shot& shot,
                     const Texture& into);
    void draw_liquid(const View& view, const Shot& shot);

    Visibility camera_{Visibility::Use::camera};
    // Compiling is slow on software drivers, so each of these waits for its first use.
    std::optional<Visibility> shadow_;
    std::array<std::optional<Program>, 8> shaders_;
    std::optional<Program> cells_;
    std::optional<WallPainter> walls_;
    std::optional<Visibility> behind_;
    std::optional<LiquidPainter> liquid_;
    std::optional<Buffer> look_;
    std::optional<Target> target_;
};

} // namespace tumble::render
