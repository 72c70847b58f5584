#include "render/readback.hpp"

#include <algorithm>

namespace tumble::render {
namespace {

constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

GLsizei bytes_of(glm::ivec2 size) { return 4 * size.x * size.y; }

Name make_buffer(glm::ivec2 size) {
    const GLuint id = create(glCreateBuffers);
    glNamedBufferStorage(id, bytes_of(size), nullptr, access | GL_CLIENT_STORAGE_BIT);
    return {id, [](GLuint it) { glDeleteBuffers(1, &it); }};
}

} // namespace

Readback::Readback(glm::ivec2 size)
    : size_(size), buffer_(make_buffer(size)),
      mapped_(static_cast<const glm::u8vec4*>(
          glMapNamedBufferRange(buffer_.id(), 0, bytes_of(size), access))) {
    check_gl("making room to read a picture");
}

void Readback::start(const Texture& picture) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
    glGetTextureImage(picture.id(), 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes_of(size_), nullptr);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
}

void Readback::wait() {
    constexpr GLuint64 second = 1'000'000'000;
    while (glClientWaitSync(fence_.get(), 0, second) == GL_TIMEOUT_EXPIRED) {
    }
    check_gl("reading a picture");
}

Image Readback::take() const {
    Image image(size_);
    for (int y = 0; y < size_.y; ++y) {
        std::copy_n(mapped_ + static_cast<size_t>(y) * size_.x, size_.x,
                    &image.at(0, size_.y - 1 - y));
    }
    return image;
}

Image read_image(const Texture& picture) {
    Readback readback(picture.size());
    readback.start(picture);
    readback.wait();
    return readback.take();
}

} // namespace tumble::render
