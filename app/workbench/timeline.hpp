// Recent states of a run, kept on the device within a memory budget.
#pragma once

#include "sim/device/array.hpp"
#include "sim/simulation.hpp"

#include <deque>

namespace tumble {

/// It always holds the latest frame. Earlier ones are spaced so that the budget covers about
/// 600 frames.
class Timeline {
public:
    explicit Timeline(Device& device);

    [[nodiscard]] uint64_t budget() const { return budget_; }
    /// Takes effect at the next `record`.
    void set_budget(uint64_t bytes) { budget_ = bytes; }
    [[nodiscard]] uint64_t bytes() const;

    [[nodiscard]] size_t size() const { return snapshots_.size(); }
    [[nodiscard]] uint32_t frame_of(size_t snapshot) const {
        return snapshots_.at(snapshot).moment.frame;
    }

    /// Forgets everything, and takes its memory now so that frames need not.
    void start(Simulation& simulation);
    /// The simulation must be between frames.
    void record(Simulation& simulation);
    void restore(size_t snapshot, Simulation& simulation) const;
    void forget_after(uint32_t frame);

private:
    struct Storage {
        Array<Place> places;
        Array<Motion> motions;
        [[nodiscard]] uint64_t bytes() const { return places.bytes() + motions.bytes(); }
    };
    struct Snapshot {
        Moment moment;
        Storage storage;
    };

    [[nodiscard]] uint64_t capacity(uint32_t particles) const;
    void drop_latest();
    Storage storage_for(uint32_t particles);

    Device* device_;
    uint64_t budget_;
    std::deque<Snapshot> snapshots_;
    std::vector<Storage> spare_;
};

} // namespace tumble
