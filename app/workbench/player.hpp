// A run as the window plays it: stepped on another thread, changed between frames, and rewound.
#pragma once

#include "app/frame/frame_loop.hpp"
#include "app/workbench/playback.hpp"
#include "app/workbench/timeline.hpp"
#include "app/workbench/worker.hpp"

#include <map>

namespace tumble {

struct Inspection {
    uint32_t id = 0;
    uint32_t key = 0; ///< Its hash cell.
    glm::uvec3 cell{0};
    glm::dvec3 position{0};
    glm::vec3 velocity{0};
    float radius = 0;
    std::vector<uint32_t> neighbours;
};

struct Race {
    std::array<double, sort_methods.size()> microseconds{};
    bool all_correct = false;
};

/// One sample for each frame.
struct Monitors {
    Series kinetic_energy;
    Series total_energy;
    Series particles;
    Series mean_occupancy;
    Series fullest_cell;
    Series compression; ///< Per cent; the most in a liquid.

    struct GaugeSeries {
        Series value;
        Series mean;
    };
    std::vector<GaugeSeries> gauges; ///< By channel.

    // The latest only.
    Departures departures;
    double waiting = 0; ///< Particles that emitters found no room for.
};

/// The run has been put back to its last good frame and paused.
class Rewound : public std::runtime_error {
public:
    Rewound(const std::string& message, double step)
        : std::runtime_error(message), time_step(step) {}
    double time_step; ///< One that would work.
};

/// Everything here is for the thread that owns the OpenGL context.
class Player {
public:
    Player(Platform& platform, const Scene& scene, SortChoice sort);

    /// Plays the frames that are due, and returns by the deadline even if one is unfinished.
    /// Throws `Rewound` if one was unstable.
    void update(double wall_seconds, Worker::Clock::time_point deadline);

    /// If this throws, the old run stays.
    void restart(const Scene& scene);
    void resume(SavedRun run);

    /// From the next frame on, and again after a rewind. Throws `ParameterError`, changing nothing.
    void set(const Changes& changes);
    void drop(const Fill& fill);
    void set_sort(SortChoice sort);
    void scrub_to(size_t snapshot);
    void start_race();
    void inspect(std::optional<uint32_t> id);

    /// Waits for the worker, after which the device is free until the next `update`.
    void wait();
    /// Finishes the frame under way, and lends the simulation.
    Simulation& finish_frame();
    /// The same, and takes the state shown as the present.
    Simulation& settle();

    /// The running values, with the changes that wait for the next frame.
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] FrameLoop& loop() { return *loop_; }
    [[nodiscard]] const FrameFacts& facts() const { return loop_->facts(); }
    [[nodiscard]] SortChoice sort() const { return sort_; }
    [[nodiscard]] Timeline& timeline() { return timeline_; }
    [[nodiscard]] const Monitors& monitors() const { return monitors_; }
    [[nodiscard]] const std::optional<Race>& race() const { return race_; }
    [[nodiscard]] const std::optional<Inspection>& inspection() const { return inspection_; }
    [[nodiscard]] uint64_t device_bytes() const { return device_bytes_; }
    [[nodiscard]] bool busy() const { return worker_.busy() || !errands_.empty(); }
    /// Simulated seconds since the player was made, rewinds and restarts included.
    [[nodiscard]] double seconds_simulated() const { return seconds_simulated_; }

    Playback playback;
    /// Called after each frame that is played, while the simulation is free.
    std::function<void(Simulation&)> on_frame;

private:
    void take(std::unique_ptr<FrameLoop> loop);
    void start_frame();
    bool collect(Worker::Clock::time_point deadline);
    void end_frame();
    void interrupt();
    void go_on();
    void show();
    void restore(size_t snapshot);
    [[noreturn]] void rewind_unstable();

    Platform* platform_;
    SortChoice sort_;
    std::unique_ptr<FrameLoop> loop_;
    Timeline timeline_;
    Scene scene_;
    std::vector<Kind> kinds_;
    std::map<std::string, Value> wanted_; ///< The user's latest value for each key since the start.
    std::map<std::string, Value> pending_;      ///< Those of them that the simulation lacks.
    std::string last_change_;                   ///< To the physics, as "key = value".
    std::deque<std::function<void()>> errands_; ///< To run between frames.
    std::function<void()> when_done_;           ///< To run once the worker's job has ended.
    Statistics statistics_;                     ///< The worker's, while it is busy.
    double top_speed_ = 0;                      ///< At the last good frame.
    Monitors monitors_;
    std::optional<Race> race_;
    std::optional<uint32_t> inspected_;
    std::optional<Inspection> inspection_;
    uint64_t device_bytes_ = 0;
    double seconds_simulated_ = 0;
    Worker worker_; ///< Last, so that its job ends before what that uses.
};

} // namespace tumble
