// Recent states of a run, kept on the device within a memory budget.
#pragma once

#include "sim/simulation.hpp"

#include <deque>

namespace tumble {

/// It always holds the latest frame. Earlier ones are spaced so that the budget covers about
/// 600 frames.
class Timeline {
public:
    explicit Timeline(const Device& device);

    [[nodiscard]] uint64_t budget() const { return budget_; }
    /// Takes effect at the next `record`.
    void set_budget(uint64_t bytes) { budget_ = bytes; }
    [[nodiscard]] uint64_t bytes() const;

    [[nodiscard]] size_t size() const { return entries_.size(); }
    [[nodiscard]] uint32_t frame_of(size_t snapshot) const {
        return entries_.at(snapshot).moment.frame;
    }

    /// Forgets everything, and takes its memory now so that frames need not.
    void start(Simulation& simulation);
    /// The simulation must be between frames.
    void record(Simulation& simulation);
    void restore(size_t snapshot, Simulation& simulation) const;
    void forget_after(uint32_t frame);

private:
    struct Entry {
        Moment moment;
        std::unique_ptr<Snapshot> snapshot;
    };

    /// How many like the latest fit.
    [[nodiscard]] uint64_t capacity() const;
    void drop_latest();

    uint64_t budget_;
    std::deque<Entry> entries_;
    std::vector<std::unique_ptr<Snapshot>> spare_;
};

} // namespace tumble
