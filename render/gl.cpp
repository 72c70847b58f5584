#include "render/gl.hpp"

#include <algorithm>
#include <array>
#include <format>

namespace tumble::render {

void check_gl(const char* doing) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) {
        throw GraphicsError(std::format("OpenGL ran out of memory while {}", doing));
    }
    std::array<char, 4096> message{}; // There is one only if the debug output is on.
    if (glGetDebugMessageLog(1, message.size(), nullptr, nullptr, nullptr, nullptr, nullptr,
                             message.data()) > 0) {
        throw GraphicsError(std::format("OpenGL said while {}: {}", doing, message.data()));
    }
    if (error != GL_NO_ERROR) {
        throw GraphicsError(std::format("OpenGL error {:#x} while {}", error, doing));
    }
}

Buffer::Buffer(size_t bytes, const void* data, GLenum usage)
    : Name(create(glCreateBuffers), [](GLuint it) { glDeleteBuffers(1, &it); }) {
    // An empty buffer can be neither bound nor shared.
    glNamedBufferData(id(), static_cast<GLsizeiptr>(std::max<size_t>(bytes, 16)), nullptr, usage);
    if (data != nullptr) {
        write(data, bytes);
    }
    check_gl("making a buffer");
}

void Buffer::write(const void* data, size_t bytes) const {
    glNamedBufferSubData(id(), 0, static_cast<GLsizeiptr>(bytes), data);
}

void Buffer::read(void* data, size_t bytes, size_t offset) const {
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(id(), static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes),
                            data);
}

Texture::Texture(glm::ivec2 size, GLenum format)
    : Name(create(glCreateTextures, GLenum{GL_TEXTURE_2D}),
           [](GLuint it) { glDeleteTextures(1, &it); }),
      size_(size), format_(format) {
    glTextureStorage2D(id(), 1, format, size.x, size.y);
    // An integer texture reads as zero unless it is unfiltered.
    glTextureParameteri(id(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(id(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTextureParameteri(id(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(id(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    check_gl("making an image");
}

void Texture::fill(GLuint value) const {
    glClearTexImage(id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &value);
}

Framebuffer::Framebuffer(const Texture& colour, const Texture* depth)
    : Name(create(glCreateFramebuffers), [](GLuint it) { glDeleteFramebuffers(1, &it); }) {
    glNamedFramebufferTexture(id(), GL_COLOR_ATTACHMENT0, colour.id(), 0);
    if (depth != nullptr) {
        glNamedFramebufferTexture(id(), GL_DEPTH_ATTACHMENT, depth->id(), 0);
    }
    if (glCheckNamedFramebufferStatus(id(), GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw GraphicsError("OpenGL cannot draw into a framebuffer of this format");
    }
}

bool is_software_renderer() {
    const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name.find("llvmpipe") != std::string_view::npos ||
           name.find("softpipe") != std::string_view::npos;
}

size_t max_storage_bytes() {
    GLint64 bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
    return static_cast<size_t>(bytes);
}

void dispatch_items(GLuint count) {
    const GLuint groups = (count + 255) / 256;
    const GLuint rows = groups / 32768 + 1;
    glDispatchCompute((groups + rows - 1) / rows, rows, 1);
}

void dispatch_pixels(glm::ivec2 size, glm::ivec2 group) {
    const glm::uvec2 groups = (size + group - 1) / group;
    glDispatchCompute(groups.x, groups.y, 1);
}

} // namespace tumble::render
