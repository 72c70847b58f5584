// A running scene: its clock, its events, and the solver that holds the particles.
#pragma once

#include "sim/gauges/gauges.hpp"
#include "sim/scene/plan.hpp"
#include "sim/solver.hpp"

namespace tumble {

/// All of a simulation's state but the particles and the script.
struct Moment {
    Scene scene;        ///< With the values that parameters have by now, and no events.
    uint32_t frame = 0; ///< Whole frames done.
    uint32_t step_in_frame = 0;
    uint64_t steps = 0;
    size_t events_done = 0;
    uint32_t next_id = 0;
    uint64_t solver = 0; ///< Counts the solvers that the run has had.
    size_t kind_count = 0;
    std::vector<Kind> kinds; ///< The limiting ones.
    // These are as they were at the start of the frame.
    Body ball;
    Body tool;
    std::vector<WallState> walls;
    std::vector<EmitterState> emitters;
    std::vector<Reading> readings; ///< By gauge.
    Departures departures;         ///< Since the start.
};

/// Applies the events that are due by the moment's frame and not done yet.
void play_events(const Scene& script, Moment& moment);

/// What happened, for a message.
std::string describe(Fault::Cause cause, double time_step);

/// A whole simulation on the host, between frames. Either back end can go on from it.
struct SavedRun {
    Scene script;
    Moment moment;
    Particles particles;
    std::vector<Origin> origins;
};

class Simulation {
public:
    /// `check_count` is told how many particles the fills will make, and may refuse.
    /// Throws `InputError` for a bad scene, or one that does not fit the device.
    Simulation(Device& device, const Scene& scene,
               const std::function<void(uint32_t)>& check_count = {});
    Simulation(Device& device, SavedRun saved);

    [[nodiscard]] const Moment& moment() const { return now_; }
    [[nodiscard]] const Scene& scene() const { return now_.scene; }
    /// The starting scene with every change so far as an event: running it repeats this run.
    [[nodiscard]] const Scene& script();
    [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
    [[nodiscard]] uint32_t size() const { return solver_->size(); }
    /// By id. Ids beyond the end have none.
    [[nodiscard]] const std::vector<Origin>& origins() const { return origins_; }
    /// What `Place::kind` indexes.
    [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
    /// Of the smallest and the largest sphere.
    [[nodiscard]] glm::vec2 radii() const;
    /// As the scene has them, before any coarsening.
    [[nodiscard]] const WallSet& walls() const { return walls_; }
    [[nodiscard]] std::vector<Pose> wall_poses() const;
    /// A timed fill replaces it, so do not keep the reference across steps.
    [[nodiscard]] Solver& solver() { return *solver_; }

    [[nodiscard]] uint32_t frame() const { return now_.frame; }
    [[nodiscard]] uint64_t steps() const { return now_.steps; }
    [[nodiscard]] double time() const;
    [[nodiscard]] uint32_t steps_per_frame() const { return steps_per_frame_; }
    [[nodiscard]] uint32_t steps_left_in_frame() const {
        return steps_per_frame_ - now_.step_in_frame;
    }
    [[nodiscard]] double time_step() const {
        return scene().simulation.frame_time / steps_per_frame_;
    }

    /// Changes parameters that need no restart: now, or if in mid-frame at the frame's end.
    /// A refusal changes nothing.
    void set(const Changes& changes);
    void set(const std::string& key, const Value& value) { set(Changes{{key, value}}); }

    /// Adds a fill now, between frames. A refusal changes nothing.
    void drop(Fill fill);

    /// Queues `count` steps, or the rest of the frame if that is fewer.
    void step(uint32_t count, SortChoice sort = {});

    /// Throws `InstabilityError` if a finished step of the first `frames` frames was unstable.
    /// Does not wait.
    void check_stability(uint32_t frames = ~0U) const;

    // These wait for the device, and check stability.
    Particles download(Detail detail = Detail::fields);
    /// Between frames only.
    SavedRun save();

    /// Goes back or forward to a moment of this run, at which the solver saved the snapshot.
    /// Changes made after that moment are forgotten as soon as the run goes on.
    void return_to(const Moment& moment, const Snapshot& snapshot);

private:
    struct EmitterKinds {
        EmitterPlan plan;
        std::vector<uint32_t> numbers;
    };

    Simulation(Device& device, const Scene& scene, ScenePlan plan);

    void adopt_emitters(std::vector<EmitterPlan> plans, Population& population);
    void take_particles(const Particles& particles);
    void add_fills(const Scene& scene, const std::vector<FillPlan>& fills);
    void end_frame(const StepPlan& plan, const Body& ball, const Body& tool);
    void run_emitters(Surroundings& surroundings);
    void read_gauges(Surroundings& surroundings);
    void begin_frame();
    void forget_future();
    [[nodiscard]] Path path_between(const Body& from, const Body& to) const;

    Device* device_;
    Scene script_;
    Moment now_;
    Coordinates coordinates_;
    WallSet walls_;
    WallSet touched_walls_; ///< What the particles feel.
    std::vector<EmitterKinds> emitters_;
    Particles born_; ///< One emitter's in one frame. Kept for its memory, which is slow to get.
    // A return to an earlier moment leaves these two longer than it needs.
    std::vector<Kind> kinds_;
    std::vector<Origin> origins_;
    std::unique_ptr<Solver> solver_;
    uint64_t solvers_made_ = 0;
    uint64_t solver_stands_for_ = 0; ///< The `Moment::solver` that it has the kinds of.
    uint32_t steps_per_frame_ = 1;
    bool has_future_ = false;
};

} // namespace tumble
