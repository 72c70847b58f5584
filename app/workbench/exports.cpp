#include "app/workbench/exports.hpp"

#include <utility>

namespace tumble {

void Exports::with(Entry& entry, const std::function<void()>& action) {
    try {
        action();
    } catch (...) {
        entries_.remove_if([&](const Entry& it) { return &it == &entry; });
        throw;
    }
}

void Exports::start(const OutputPlan& plan, const std::vector<fs::path>& inputs, bool carry_on,
                    Simulation& simulation) {
    // Two writers of one file would race.
    entries_.remove_if([&](const Entry& it) { return it.file == file_of(plan); });
    Entry& entry = entries_.emplace_back(plan, simulation.scene(), inputs, carry_on);
    with(entry, [&] {
        entry.outputs.at_frame(simulation);
        entry.is_open = plan.has_series() || plan.checkpoint_every || !plan.gauges.empty();
        if (!entry.is_open) {
            entry.outputs.close(simulation);
        }
    });
}

void Exports::at_frame(Simulation& simulation) {
    for (Entry& entry : entries_) {
        if (entry.is_open) {
            with(entry, [&] { entry.outputs.at_frame(simulation); });
        }
    }
}

bool Exports::has_series() const { return std::ranges::any_of(entries_, &Entry::is_open); }

void Exports::stop_series(Simulation& simulation) {
    for (Entry& entry : entries_) {
        if (std::exchange(entry.is_open, false)) {
            with(entry, [&] { entry.outputs.close(simulation); });
        }
    }
}

std::optional<fs::path> Exports::finished() {
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        bool idle = false;
        with(*entry, [&] { idle = entry->outputs.poll(); });
        if (idle && !entry->is_open) {
            fs::path file = entry->file;
            entries_.erase(entry);
            return file;
        }
    }
    return std::nullopt;
}

} // namespace tumble
