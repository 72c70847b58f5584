#include "render/visibility.hpp"

namespace tumble::render {
namespace {

// These four follow shaders/queue.glsl.
constexpr int tile_size = 8;
constexpr size_t queue_words_per_sphere = 2;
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
    : use_(use), clear_({"clear.comp"}, defines_for(use)), plan_({"plan.comp"}),
      splat_({"splat.comp"}, defines_for(use)), tiles_({"tiles.comp"}), counters_(plan_bytes) {}

void Visibility::draw(const View& view, const std::function<void()>& first) {
    const glm::ivec2 size = view.size;
    if (!images_ || images_->depths.size() != size) {
        images_.emplace(size, use_);
    }
    if (view.count > queue_count_ || view.count < queue_count_ / 2) {
        queue_count_ = view.count > queue_count_
                           ? std::max(view.count, queue_count_ + queue_count_ / 4)
                           : view.count;
        queue_ = Buffer(queue_words_per_sphere * queue_count_ * sizeof(GLuint));
    }
    Images& images = *images_;
    std::swap(images.old_tiles, images.new_tiles);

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

    clear();
    if (first) {
        first();
    }
    draw_round(Phase::first_round, view.count);
    tiles_.use();
    dispatch_pixels(images.new_tiles.size(), {8, 8});
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    draw_round(Phase::second_round, view.count);
    if (use_ == Use::camera) {
        draw_queue(Phase::naming);
    }
}

size_t Visibility::bytes() const {
    return queue_words_per_sphere * queue_count_ * sizeof(GLuint) +
           (images_ ? depths().bytes() + owners().bytes() : 0);
}

void Visibility::clear() const {
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    glClearNamedBufferData(counters_.id(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    // A driver's own clear uses the raster units. A compute card has few, and a shader is over ten
    // times quicker; in software it is the other way round.
    if (software_) {
        depths().fill(no_depth);
        owners().fill(~0U);
    } else {
        clear_.use();
        dispatch_pixels(depths().size(), {32, 8});
        glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    }
}

void Visibility::draw_round(Phase round, GLuint count) const {
    splat_.use(static_cast<GLuint>(round));
    dispatch_items(count);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    draw_queue(Phase::queued);
}

void Visibility::draw_queue(Phase phase) const {
    plan_.use(phase == Phase::naming ? 1 : 0);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
    splat_.use(static_cast<GLuint>(phase));
    glDispatchComputeIndirect(0);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT);
}

} // namespace tumble::render
