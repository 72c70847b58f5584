#include "app/frame/frame_loop.hpp"

#include "app/frame/wall_meshes.hpp"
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

/// Whether it is a solid with no source of particles in it.
bool is_obstacle(const Scene& scene, const Surface& surface, glm::dvec3 offset) {
    const Region box{surface.region().min + offset, surface.region().max + offset};
    const auto is_within = [&](const Source& it) {
        return it.file.points() != nullptr || (!it.inside.empty() && !surface.is_plane()) ||
               box.distance(Region::of(it, scene.domain).middle()) < 0;
    };
    return surface.is_closed() && std::ranges::none_of(scene.fills, is_within) &&
           std::ranges::none_of(scene.emitters, is_within);
}

} // namespace

FrameLoop::FrameLoop(Platform& platform, const Scene& scene, SortChoice sort)
    : FrameLoop(platform,
                Simulation(*platform.device, scene,
                           [&](uint32_t count) { check_drawable(platform, count); }),
                sort) {}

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
              .next_id = simulation_.moment().next_id,
              .ball = simulation_.moment().ball,
              .cell_size = simulation_.solver().grid().cell_size(simulation_.coordinates()),
              .radii = simulation_.radii(),
              .walls = std::move(facts_.walls)};
    note_walls();
}

void FrameLoop::note_walls() {
    const std::vector<Pose> poses = simulation_.wall_poses();
    for (size_t i = 0; i < poses.size(); ++i) {
        const glm::dvec3 offset = simulation_.moment().walls[i].offset;
        if (i == facts_.walls.size()) {
            const Surface& surface = *simulation_.walls()[i];
            facts_.walls.push_back({platform_->context ? std::make_shared<render::WallMesh>(
                                                             mesh_of(surface, poses[i].home))
                                                       : nullptr,
                                    {},
                                    {},
                                    is_obstacle(simulation_.scene(), surface, offset)});
        }
        facts_.walls[i].pose = poses[i];
        facts_.walls[i].offset = offset;
    }
}

void FrameLoop::fit_buffers() {
    const uint32_t count = simulation_.size();
    if (!transfer_ || count > room_) {
        check_drawable(*platform_, count);
        // Emitters add some in every frame, and sharing new buffers takes a while.
        room_ = std::max(count, transfer_ ? room_ + room_ / 2 : 0);
        transfer_.reset();
        if (platform_->context) {
            room_ =
                static_cast<uint32_t>(std::min<size_t>(room_, render::ParticleBuffers::capacity()));
            buffers_.emplace(room_, simulation_.scene().simulation.model == Model::liquid);
            origins_of_.reset();
        }
        transfer_ = make_transfer(*platform_, room_, buffers_ ? &*buffers_ : nullptr);
    }
    if (buffers_) {
        buffers_->count = count;
        if (const uint64_t solver = simulation_.moment().solver;
            std::exchange(origins_of_, solver) != solver) {
            const std::vector<Origin>& origins = simulation_.origins();
            buffers_->origins = render::Buffer(origins.size() * sizeof(Origin), origins.data());
        }
    }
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
