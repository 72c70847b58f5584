// The frame: step, map, write, sort, unmap, draw. The window, `run`, `bench` and the tests all use
// it.
#pragma once

#include "app/frame/timings.hpp"
#include "app/frame/transfer.hpp"
#include "render/draw_timer.hpp"
#include "render/renderer.hpp"
#include "sim/simulation.hpp"

#include <stop_token>

namespace tumble {

/// What goes with the particles that were last published. Safe to read while another thread steps.
struct FrameFacts {
    struct WallFacts {
        std::shared_ptr<const render::WallMesh>
            mesh; ///< About the pose's home. Null with no context.
        Pose pose;
        glm::dvec3 offset; ///< As far as it has got.
        bool hides_nothing;
    };

    uint32_t frame = 0;
    uint64_t steps = 0;
    double time = 0;
    uint32_t steps_per_frame = 1;
    uint32_t particles = 0;
    uint32_t next_id = 0;
    Body ball;
    glm::dvec3 cell_size{1};
    glm::vec2 radii{1}; ///< The smallest and the largest.
    std::vector<WallFacts> walls{};
};

class FrameLoop {
public:
    static constexpr uint32_t whole_frame = ~0U;

    /// Publishes the initial state. Throws `InputError` if the scene is bad or too large.
    FrameLoop(Platform& platform, const Scene& scene, SortChoice sort = {});
    FrameLoop(Platform& platform, SavedRun saved, SortChoice sort = {});

    /// Steps to the end of the frame, or by `limit` steps. It needs no OpenGL, so any thread may
    /// call it while the owner draws. With a stop token it can be cut short. The last steps may
    /// still be queued when it returns.
    void step(uint32_t limit = whole_frame, const std::stop_token& stop = {});

    /// Sorts the particles in the shared buffers and hands those to OpenGL.
    void publish();

    void advance(uint32_t limit = whole_frame) {
        step(limit);
        publish();
    }

    /// Draws what was last published.
    void draw(render::Renderer& renderer, const render::Shot& shot);

    /// Waits for all work, collects its timings and checks stability.
    void finish();

    void set_sort(SortChoice sort);
    [[nodiscard]] SortChoice sort() const { return sort_; }
    [[nodiscard]] Simulation& simulation() { return simulation_; }
    [[nodiscard]] const FrameFacts& facts() const { return facts_; }
    [[nodiscard]] const Timings& timings() const { return timings_; }
    [[nodiscard]] const render::ParticleBuffers& buffers() const { return buffers_.value(); }

private:
    FrameLoop(Platform& platform, Simulation simulation, SortChoice sort);

    void fit_buffers();
    void note_walls();
    void collect_draw_times();

    Platform* platform_;
    SortChoice sort_;
    Simulation simulation_;
    std::optional<render::ParticleBuffers> buffers_;
    std::unique_ptr<Transfer> transfer_; ///< After the buffers, so that it lets go of them first.
    uint32_t room_ = 0;
    std::optional<uint64_t> origins_of_; ///< The solver whose origins OpenGL has.
    FrameFacts facts_;
    Timings timings_;
    StageTimer timer_;
    std::optional<render::DrawTimer> draw_timer_;
};

} // namespace tumble
