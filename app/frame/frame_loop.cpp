#include "app/frame/frame_loop.hpp"

#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

void check_drawable(const Platform& platform, uint32_t particles) {
    if (platform.context && particles > render::ParticleBuffers::capacity()) {
        throw InputError(std::format("{} can draw at most {} particles, not {}",
                                     platform.context->info().renderer,
                                     render::ParticleBuffers::capacity(), particles));
    }
}

Simulation start(Platform& platform, const Scene& scene) {
    check_drawable(platform, plan_scene(scene).particles);
    return {*platform.device, scene};
}

} // namespace

FrameLoop::FrameLoop(Platform& platform, const Scene& scene, SortChoice sort)
    : FrameLoop(platform, start(platform, scene), sort) {}

FrameLoop::FrameLoop(Platform& platform, SavedRun saved, SortChoice sort)
    : FrameLoop(platform, Simulation(*platform.device, std::move(saved)), sort) {}

FrameLoop::FrameLoop(Platform& platform, Simulation simulation, SortChoice sort)
    : platform_(&platform), sort_(sort), simulation_(std::move(simulation)),
      timer_(*platform.device) {
    if (platform.context) {
        draw_timer_.emplace();
    }
    publish();
    // The first sort also loads kernels, which says nothing about a frame.
    finish();
    timings_ = {};
}

void FrameLoop::step(uint32_t limit, const std::stop_token& stop) {
    Device& device = *platform_->device;
    // Particle-steps between looks at the stop token: some tens of milliseconds.
    const uint32_t budget = device.backend() == Backend::cpu ? 1U << 19U : 1U << 28U;
    const uint32_t overhead = budget / 2048; // Of a step, however few its particles.
    const uint32_t slice =
        stop.stop_possible() ? budget / (simulation_.size() + overhead) + 1 : limit;

    timer_.start();
    for (uint32_t left = std::min(limit, simulation_.steps_left_in_frame());;) {
        const uint32_t count = std::min(slice, left);
        simulation_.step(count, sort_);
        left -= count;
        if (left == 0 || stop.stop_requested()) {
            break;
        }
        device.synchronize();
    }
    timer_.lap(Stage::forces);
    if (stop.stop_possible()) {
        device.synchronize();
    }
}

void FrameLoop::publish() {
    fit_buffers();
    timer_.collect(timings_);
    timer_.start();
    transfer_->lend([this](const FrameBuffers& buffers) {
        Solver& solver = simulation_.solver();
        timer_.lap(Stage::map);
        solver.write(buffers);
        timer_.lap(Stage::keys);
        solver.sort(sort_.value_or(SortMethod::thrust), buffers);
        timer_.lap(Stage::sort);
        solver.reorder(buffers);
        timer_.lap(Stage::reorder);
    });
    timer_.lap(Stage::unmap);

    facts_ = {.frame = simulation_.frame(),
              .steps = simulation_.steps(),
              .time = simulation_.time(),
              .steps_per_frame = simulation_.steps_per_frame(),
              .particles = simulation_.size(),
              .ball = simulation_.moment().ball,
              .cell_size = simulation_.solver().grid().cell_size(simulation_.coordinates()),
              .radii = simulation_.radii()};
}

void FrameLoop::fit_buffers() {
    if (transfer_ && facts_.particles == simulation_.size()) {
        return;
    }
    check_drawable(*platform_, simulation_.size());
    transfer_.reset();
    if (platform_->context) {
        buffers_.emplace(simulation_.size(), simulation_.origins().data(),
                         simulation_.origins().size());
    }
    transfer_ = make_transfer(*platform_, simulation_.size(), buffers_ ? &*buffers_ : nullptr);
}

void FrameLoop::draw(render::Renderer& renderer, const render::Shot& shot) {
    if (platform_->context->info().software) {
        // Software drivers run compute shaders inside the call, where their queries see nothing.
        timings_[Stage::draw].add(wall_microseconds([&] { renderer.draw(buffers(), shot); }));
        return;
    }
    collect_draw_times();
    draw_timer_.value().time([&] { renderer.draw(buffers(), shot); });
}

void FrameLoop::collect_draw_times() {
    draw_timer_.value().collect(
        [&](double microseconds) { timings_[Stage::draw].add(microseconds); });
}

void FrameLoop::finish() {
    platform_->device->synchronize();
    timer_.collect(timings_);
    if (platform_->context) {
        glFinish();
        render::check_gl("drawing");
        collect_draw_times();
    }
    simulation_.check_stability();
}

void FrameLoop::set_sort(SortChoice sort) {
    platform_->device->synchronize();
    timer_.collect(timings_);
    sort_ = sort;
    timings_[Stage::sort].clear();
    timings_[Stage::forces].clear();
}

} // namespace tumble
