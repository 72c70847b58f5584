// A run's exports, gauge file and checkpoints: when each is due, and the thread that writes them in
// order.
#pragma once

#include "app/io/journal.hpp"
#include "sim/simulation.hpp"

#include <deque>
#include <future>

namespace tumble {

struct OutputPlan {
    fs::path export_file{}; ///< A series if it ends in .pvd or has `{frame}` in its name.
    std::optional<int64_t> export_every{};
    std::optional<std::string> export_material{};
    fs::path checkpoint{};
    std::optional<int64_t> checkpoint_every{};
    fs::path gauges{};

    [[nodiscard]] bool has_series() const;
};

/// Refuses with `InputError` now what would fail later, or would overwrite an input or another
/// output; and makes the folders. `others` are further outputs of the same run.
void prepare_outputs(const OutputPlan& plan, const Scene& scene, std::vector<fs::path> inputs,
                     const fs::path& resumed = {}, const std::vector<fs::path>& others = {});

/// Whether an output of that name, a series too, would replace a file that exists.
bool would_replace(const fs::path& output);

class Outputs {
public:
    /// The plan must have been prepared. With `carry_on`, an existing series goes on.
    Outputs(OutputPlan plan, const Scene& scene, std::vector<fs::path> inputs, bool carry_on);
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    /// Waits for what is being written, and leaves the series' index whole.
    ~Outputs();

    // These wait only if the writer has fallen behind, and rethrow its errors.

    /// At every boundary between frames, the first one too.
    void at_frame(Simulation& simulation);
    /// Before the steps of a frame that will not be finished: a checkpoint holds the last boundary.
    void before_part_of_frame(Simulation& simulation);
    /// Queues what is due at the end.
    void close(Simulation& simulation);

    /// Whether all that was queued has been written.
    bool poll();
    void wait();

private:
    void queue(std::function<void()> job);
    void queue_export(Simulation& simulation, const fs::path& path);
    void queue_gauges(const Simulation& simulation);
    void queue_checkpoint(SavedRun run);
    void save_journals(bool force);

    OutputPlan plan_;
    std::vector<fs::path> inputs_;
    // These two are the writer's.
    std::optional<Journal> index_;
    std::optional<Journal> gauges_;
    bool started_ = false;
    std::optional<SavedRun> boundary_;
    std::deque<std::shared_future<void>> jobs_;
};

} // namespace tumble
