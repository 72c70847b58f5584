// The storage buffers that the picture is drawn from. `shaders/view.glsl` describes their contents.
#pragma once

#include "render/gl.hpp"

#include <array>

namespace tumble::render {

struct ParticleBuffers {
    /// With room for that many, all in use.
    explicit ParticleBuffers(GLuint particles)
        : room(particles), count(particles), cells(size_t{4} * room), indices(size_t{4} * room),
          spheres(size_t{16} * room), motions(size_t{16} * room), origins(0) {}

    /// The most particles whose buffers a shader can address in the current context.
    static size_t capacity() { return max_storage_bytes() / 16; }

    /// The ones that change every frame, in binding order.
    [[nodiscard]] std::array<GLuint, 4> per_frame() const {
        return {cells.id(), indices.id(), spheres.id(), motions.id()};
    }

    [[nodiscard]] size_t bytes() const { return size_t{4 + 4 + 16 + 16 + 4} * room; }

    void bind() const {
        glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 4, per_frame().data());
        origins.bind_storage(4);
    }

    GLuint room;
    GLuint count;
    Buffer cells;
    Buffer indices;
    Buffer spheres;
    Buffer motions;
    Buffer origins; ///< A word for each of the first ids.
};

} // namespace tumble::render
