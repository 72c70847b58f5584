// Copies a picture to the host while the device gets on with later frames.
#pragma once

#include "render/gl.hpp"
#include "render/image.hpp"

#include <memory>

namespace tumble::render {

/// `start` and `wait` need the context. Between `wait` and the next `start`, any thread may `take`.
class Readback {
public:
    explicit Readback(glm::ivec2 size);

    /// `picture` is GL_RGBA8, and of this object's size.
    void start(const Texture& picture);
    void wait();
    [[nodiscard]] Image take() const;

private:
    glm::ivec2 size_;
    Name buffer_;
    const glm::u8vec4* mapped_;
    std::unique_ptr<std::remove_pointer_t<GLsync>, PFNGLDELETESYNCPROC> fence_{nullptr,
                                                                               glDeleteSync};
};

/// All three steps at once.
Image read_image(const Texture& picture);

} // namespace tumble::render
