// Owners for OpenGL objects. Each must die while the context that made it is current.
#pragma once

#include <glad/glad.h>
#include <glm/glm.hpp>

#include <stdexcept>
#include <utility>

namespace tumble::render {

class GraphicsError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws if OpenGL has recorded an error.
void check_gl(const char* doing);

/// Calls a glCreate function for one name.
template <class Create, class... Arguments> GLuint create(Create call, Arguments... arguments) {
    GLuint id = 0;
    call(arguments..., 1, &id);
    return id;
}

/// The move-only owner of one object name.
class Name {
public:
    using Destroy = void (*)(GLuint);

    Name(GLuint id, Destroy destroy) : id_(id), destroy_(destroy) {}
    Name(Name&& other) noexcept : id_(std::exchange(other.id_, 0)), destroy_(other.destroy_) {}
    Name& operator=(Name&& other) noexcept {
        std::swap(id_, other.id_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Name() {
        if (id_ != 0) {
            destroy_(id_);
        }
    }

    [[nodiscard]] GLuint id() const { return id_; }

private:
    GLuint id_;
    Destroy destroy_;
};

class Buffer : public Name {
public:
    explicit Buffer(size_t bytes, const void* data = nullptr, GLenum usage = GL_DYNAMIC_COPY);

    void write(const void* data, size_t bytes) const;
    void read(void* data, size_t bytes, size_t offset = 0) const;
    void bind_storage(GLuint index) const {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, id());
    }
    void bind_uniform(GLuint index) const { glBindBufferBase(GL_UNIFORM_BUFFER, index, id()); }
};

class Texture : public Name {
public:
    Texture(glm::ivec2 size, GLenum format);

    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] size_t bytes() const {
        return size_t{format_ == GL_RGBA32F                          ? 16U
                      : format_ == GL_RGBA16F || format_ == GL_RG32F ? 8U
                                                                     : 4U} *
               size_.x * size_.y;
    }
    /// For a GL_R32UI texture.
    void fill(GLuint value) const;
    void bind_sampler(GLuint unit) const { glBindTextureUnit(unit, id()); }
    void bind_image(GLuint unit) const {
        glBindImageTexture(unit, id(), 0, GL_FALSE, 0, GL_READ_WRITE, format_);
    }

private:
    glm::ivec2 size_;
    GLenum format_;
};

class Framebuffer : public Name {
public:
    explicit Framebuffer(const Texture& colour, const Texture* depth = nullptr);
};

/// Whether the current context draws on the CPU.
bool is_software_renderer();

/// The largest storage buffer that a shader can address here, in bytes.
size_t max_storage_bytes();

/// One thread for each item in groups of 256, numbered by `group_number()` in view.glsl.
void dispatch_items(GLuint count);
/// One thread for each pixel.
void dispatch_pixels(glm::ivec2 size, glm::ivec2 group);

} // namespace tumble::render
