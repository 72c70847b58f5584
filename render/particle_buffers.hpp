// The storage buffers that the picture is drawn from. `shaders/view.glsl` describes their contents.
#pragma once

#include "render/gl.hpp"

#include <vector>

namespace tumble::render {

struct ParticleBuffers {
    /// With room for that many, all in use.
    explicit ParticleBuffers(GLuint particles, bool with_fields = false)
        : room(particles), count(particles), cells(size_t{4} * room), indices(size_t{4} * room),
          spheres(size_t{16} * room), motions(size_t{16} * room), origins(0),
          has_fields(with_fields), fields(with_fields ? size_t{4} * room : 0) {}

    /// The most particles whose buffers a shader can address in the current context.
    static size_t capacity() { return max_storage_bytes() / 16; }

    /// The ones that change every frame, in binding order.
    [[nodiscard]] std::vector<GLuint> per_frame() const {
        std::vector ids{cells.id(), indices.id(), spheres.id(), motions.id(), fields.id()};
        ids.resize(has_fields ? 5 : 4);
        return ids;
    }

    [[nodiscard]] size_t bytes() const {
        return (size_t{4 + 4 + 16 + 16 + 4} + (has_fields ? 4 : 0)) * room;
    }

    void bind() const {
        glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 4, per_frame().data());
        origins.bind_storage(4);
        fields.bind_storage(7);
    }

    GLuint room;
    GLuint count;
    Buffer cells;
    Buffer indices;
    Buffer spheres;
    Buffer motions;
    Buffer origins; ///< A word for each of the first ids.
    bool has_fields;
    Buffer fields; ///< A liquid's strain and foam.
};

} // namespace tumble::render
