#include "app/workbench/timeline.hpp"

namespace tumble {
namespace {

constexpr uint64_t frames_covered = 600;
constexpr uint64_t most_snapshots = 300;

} // namespace

Timeline::Timeline(const Device& device)
    : budget_(std::min(uint64_t{device.backend() == Backend::cpu ? 256U : 2048U} << 20U,
                       device.free_bytes().value_or(~uint64_t{0}) / 8)) {}

uint64_t Timeline::bytes() const {
    uint64_t total = 0;
    for (const Entry& entry : entries_) {
        total += entry.snapshot->bytes();
    }
    for (const std::unique_ptr<Snapshot>& snapshot : spare_) {
        total += snapshot->bytes();
    }
    return total;
}

uint64_t Timeline::capacity() const {
    return std::clamp<uint64_t>(budget_ / (entries_.back().snapshot->bytes() + 1), 1,
                                most_snapshots);
}

void Timeline::start(Simulation& simulation) {
    entries_.clear();
    spare_.clear();
    record(simulation);
    // Neighbour lists have no size yet, so a snapshot with them grows when it is first used.
    while (simulation.solver().surroundings() == nullptr && spare_.size() + 1 < capacity()) {
        simulation.solver().save(spare_.emplace_back());
    }
}

void Timeline::drop_latest() {
    spare_.push_back(std::move(entries_.back().snapshot));
    entries_.pop_back();
}

void Timeline::record(Simulation& simulation) {
    const uint64_t limit = entries_.empty() ? 1 : capacity();
    if (!entries_.empty() &&
        entries_.back().moment.frame % ((frames_covered - 1) / limit + 1) != 0) {
        drop_latest();
    }
    for (; entries_.size() >= limit; entries_.pop_front()) {
        spare_.push_back(std::move(entries_.front().snapshot));
    }
    std::unique_ptr<Snapshot> snapshot;
    if (!spare_.empty()) {
        snapshot = std::move(spare_.back());
        spare_.pop_back();
    }
    simulation.solver().save(snapshot);
    entries_.push_back({simulation.moment(), std::move(snapshot)});
    // Snapshots differ in size, so the count alone does not keep to the budget.
    while (bytes() > budget_ && spare_.size() + entries_.size() > 1) {
        spare_.empty() ? entries_.pop_front() : spare_.pop_back();
    }
}

void Timeline::restore(size_t snapshot, Simulation& simulation) const {
    simulation.return_to(entries_.at(snapshot).moment, *entries_.at(snapshot).snapshot);
}

void Timeline::forget_after(uint32_t frame) {
    while (!entries_.empty() && entries_.back().moment.frame > frame) {
        drop_latest();
    }
}

} // namespace tumble
