#include "render/liquid.hpp"

#include <algorithm>

namespace tumble::render {
namespace {

Name make_volume(glm::ivec3 shape, GLenum format, GLint filter) {
    Name texture(create(glCreateTextures, GLenum{GL_TEXTURE_3D}),
                 [](GLuint it) { glDeleteTextures(1, &it); });
    glTextureStorage3D(texture.id(), 1, format, shape.x, shape.y, shape.z);
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
        glTextureParameteri(texture.id(), name, filter);
    }
    for (const GLenum name : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTextureParameteri(texture.id(), name, GL_CLAMP_TO_EDGE);
    }
    check_gl("making the liquid's volume");
    return texture;
}

void wait_for_images() {
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
}

} // namespace

LiquidPainter::Volume::Volume(glm::ivec3 cells)
    : shape(cells), sums(make_volume(cells, GL_R32UI, GL_NEAREST)),
      shares(make_volume(cells, GL_R8, GL_LINEAR)) {
    glClearTexImage(sums.id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

const Texture& LiquidPainter::behind(glm::ivec2 size) {
    return (images_ && images_->behind.size() == size ? *images_ : images_.emplace(size)).behind;
}

size_t LiquidPainter::bytes() const {
    return (images_ ? images_->behind.bytes() + 2 * images_->front.bytes() : 0) +
           (volume_ ? size_t{5} * volume_->shape.x * volume_->shape.y * volume_->shape.z : 0);
}

void LiquidPainter::fill_volume(GLuint particles, glm::vec3 box, float radius) {
    const float cell = std::max({4 * radius, std::cbrt(box.x * box.y * box.z / 4e6F),
                                 std::max({box.x, box.y, box.z}) / 1024});
    const glm::ivec3 shape = glm::max(box / cell, 1.0F);
    const Volume& volume = volume_ && volume_->shape == shape ? *volume_ : volume_.emplace(shape);
    glBindImageTexture(4, volume.sums.id(), 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
    glBindImageTexture(5, volume.shares.id(), 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_R8);
    volume_program_.use(0);
    dispatch_items(particles);
    wait_for_images();
    volume_program_.use(1);
    dispatch_items(shape.x * shape.y * shape.z);
    glBindTextureUnit(6, volume.shares.id());
}

void LiquidPainter::smooth_front() {
    Images& images = images_.value();
    // Pass 0 reads the spheres; then come two rounds along the axes, and one along the diagonals.
    for (GLuint pass = 0; pass <= 6; ++pass) {
        std::swap(images.front, images.spare);
        images.spare.bind_sampler(0);
        images.front.bind_image(4);
        smoothing_.use(pass);
        dispatch_pixels(images.front.size(), {16, 16});
        wait_for_images();
    }
    images.front.bind_sampler(0);
}

void LiquidPainter::draw(const Visibility& nearest, GLuint particles, glm::vec3 box, float radius,
                         bool shadows) {
    fill_volume(particles, box, radius);
    nearest.depths().bind_sampler(2);
    nearest.owners().bind_sampler(3);
    smooth_front();
    const Texture& behind = images_.value().behind;
    behind.bind_sampler(1);
    std::optional<Program>& shader = shaders_.at(shadows ? 1 : 0);
    (shader ? *shader
            : shader.emplace(Program({"liquid_shade.comp"}, shadows ? "#define OCCLUSION" : "")))
        .use();
    dispatch_pixels(behind.size(), {16, 8});
}

} // namespace tumble::render
