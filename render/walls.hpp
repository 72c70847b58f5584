// Rasterises walls: the solid ones into the images that the spheres share, and the see-through ones
// into a tint.
#pragma once

#include "render/program.hpp"

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace tumble::render {

struct WallMesh {
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
    };
    std::vector<Vertex> vertices; ///< Three for each triangle, and then two for each sharp edge.
    GLsizei triangle_vertices = 0;
    bool clipped = false; ///< Whether only the part in the box is drawn.
};

struct DrawnWall {
    std::shared_ptr<const WallMesh> mesh;
    glm::mat4 to_world;
    glm::vec3 colour; ///< sRGB
    float opacity;
};

constexpr size_t max_walls = 64;

/// Each pass needs the `View` and `Look` blocks bound, and the first three the depth and owner
/// images.
class WallPainter {
public:
    WallPainter();

    /// Uploads the meshes that are new, and forgets those that are gone.
    void take(std::span<const DrawnWall> walls);

    void draw_shadows(glm::ivec2 size);
    void draw_depths(glm::ivec2 size);
    /// Once the spheres are drawn: says which wall, and which way it faces, where one is nearest.
    void draw_owners(glm::ivec2 size);
    /// The sums of opacity times colour, and of opacity, in front of what is solid.
    const Texture& draw_tint(glm::ivec2 size);

private:
    /// The phases of shaders/wall.frag.
    enum class Phase : GLuint { shadow, depth, owner, tint, edges };

    struct Tint {
        explicit Tint(glm::ivec2 size) : sums(size, GL_RGBA16F), framebuffer(sums) {}
        Texture sums;
        Framebuffer framebuffer;
    };

    void draw_solids(Phase phase, glm::ivec2 size);
    void draw(Phase phase, GLuint number) const;

    Program program_;
    Name vertex_array_;
    Name no_pixels_; ///< A framebuffer with nothing attached.
    std::optional<Tint> tint_;
    std::vector<DrawnWall> walls_;
    std::map<std::shared_ptr<const WallMesh>, Buffer> buffers_;
};

} // namespace tumble::render
