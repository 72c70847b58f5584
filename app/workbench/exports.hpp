// The exports and checkpoints that the window has under way.
#pragma once

#include "app/io/outputs.hpp"

#include <list>

namespace tumble {

/// One that fails is dropped, and its error is thrown once.
class Exports {
public:
    /// The simulation must be between frames, and the plan prepared.
    void start(const OutputPlan& plan, const std::vector<fs::path>& inputs, bool carry_on,
               Simulation& simulation);
    void at_frame(Simulation& simulation);

    [[nodiscard]] bool has_series() const;
    void stop_series(Simulation& simulation);

    /// A file that has been completed since this last asked.
    std::optional<fs::path> finished();

private:
    /// Each of the window's plans names one.
    static fs::path file_of(const OutputPlan& plan) {
        return std::max({plan.export_file, plan.checkpoint, plan.gauges});
    }

    struct Entry {
        Entry(const OutputPlan& plan, const Scene& scene, const std::vector<fs::path>& inputs,
              bool carry_on)
            : file(file_of(plan)), outputs(plan, scene, inputs, carry_on) {}
        fs::path file;
        Outputs outputs;
        bool is_open = true;
    };

    void with(Entry& entry, const std::function<void()>& action);

    std::list<Entry> entries_;
};

} // namespace tumble
