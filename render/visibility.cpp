#include "render/visibility.hpp"

namespace tumble::render {
namespace {

// These four follow shaders/queue.glsl.
constexpr int tile_size = 8;
constexpr size_t tiers = 3;
constexpr size_t plan_bytes = 80;
constexpr GLuint queue_binding = 5;

std::string_view defines_for(Visibility::Use use) {
    return use == Visibility::Use::shadow ? "#define ORTHOGRAPHIC" : "";
}

} // namespace

Visibility::Images::Images(glm::ivec2 size, Use use)
    : depths(size, GL_R32UI), owners(use == Use::camera ? size : glm::ivec2(1), GL_R32UI),
      old_tiles((size + tile_size - 1) / tile_size, GL_R32UI),
      new_tiles(old_tiles.size(), GL_R32UI) {
    new_tiles.fill(no_depth);
}

Visibility::Visibility(Use use)
    : use_(use), cull_({"cull.comp"}, defines_for(use)), plan_({"plan.comp"}),
      splat_({"splat.comp"}, defines_for(use)), tiles_({"tiles.comp"}), counters_(plan_bytes) {}

void Visibility::draw(const View& view) {
    const glm::ivec2 size = view.size;
    if (!images_ || images_->depths.size() != size) {
        images_.emplace(size, use_);
    }
    if (view.count != queue_count_) {
        queue_ = Buffer(tiers * view.count * sizeof(GLuint));
        queue_count_ = view.count;
    }
    Images& images = *images_;
    std::swap(images.old_tiles, images.new_tiles);

    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    images.depths.fill(no_depth);
    images.owners.fill(~0U);
    glClearNamedBufferData(counters_.id(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    view_.write(&view, sizeof(view));
    view_.bind_uniform(0);
    queue_.bind_storage(queue_binding);
    counters_.bind_storage(queue_binding + 1);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counters_.id());
    images.old_tiles.bind_sampler(0);
    images.new_tiles.bind_sampler(1);
    images.depths.bind_sampler(2);
    images.depths.bind_image(0);
    images.owners.bind_image(1);
    images.new_tiles.bind_image(2);

    cull(view.count, false);
    splat(true, false);
    tiles_.use();
    dispatch_pixels(images.new_tiles.size(), {8, 8});
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    cull(view.count, true);
    splat(false, false);
    if (use_ == Use::camera) {
        splat(true, true);
    }
}

void Visibility::cull(GLuint count, bool second_round) const {
    cull_.use(second_round ? 1 : 0);
    dispatch_items(count);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

void Visibility::splat(bool from_start, bool naming) const {
    plan_.use(from_start ? 1 : 0);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
    splat_.use(naming ? 1 : 0);
    glDispatchComputeIndirect(0);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT);
}

} // namespace tumble::render
