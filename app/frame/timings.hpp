// How long each stage of recent frames took on the device.
#pragma once

#include "sim/device/device.hpp"

#include <chrono>
#include <vector>

namespace tumble {

enum class Stage { map, keys, sort, reorder, forces, unmap, draw };
constexpr auto names_of(Stage /*tag*/) {
    return std::to_array<std::string_view>(
        {"map", "keys", "sort", "reorder", "forces", "unmap", "draw"});
}
constexpr std::array stages{Stage::map,    Stage::keys,  Stage::sort, Stage::reorder,
                            Stage::forces, Stage::unmap, Stage::draw};

/// `work` must wait for whatever it queues.
template <class Work> double wall_microseconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
}

/// The latest samples of something, oldest first.
class Series {
public:
    static constexpr size_t capacity = 600;

    void add(double value) { samples_[total_++ % capacity] = static_cast<float>(value); }
    void clear() { total_ = 0; }
    [[nodiscard]] size_t size() const { return std::min(total_, capacity); }
    [[nodiscard]] float operator[](size_t i) const {
        return samples_[(total_ - size() + i) % capacity];
    }
    /// By nearest rank; zero if there are no samples.
    [[nodiscard]] double percentile(double percent) const;
    [[nodiscard]] double median() const { return percentile(50); }

private:
    std::array<float, capacity> samples_{};
    size_t total_ = 0;
};

/// In microseconds.
class Timings {
public:
    Series& operator[](Stage stage) { return series_[static_cast<size_t>(stage)]; }
    const Series& operator[](Stage stage) const { return series_[static_cast<size_t>(stage)]; }

private:
    std::array<Series, stages.size()> series_;
};

/// Puts timestamps in the device's queue, and reads them only after the device has passed them.
class StageTimer {
public:
    explicit StageTimer(Device& device);

    void start() { mark(std::nullopt); }
    /// Ends a stage that began at the previous `start` or `lap`.
    void lap(Stage stage) { mark(stage); }

    /// Waits only if the host is frames ahead, in which case the device has work and loses nothing.
    void collect(Timings& timings);

private:
    struct Mark {
        std::unique_ptr<Timestamp> time;
        std::optional<Stage> ends;
    };

    void mark(std::optional<Stage> ends);
    Mark& at(size_t number) { return marks_[number % marks_.size()]; }

    std::vector<Mark> marks_;
    size_t recorded_ = 0;
    size_t collected_ = 0;
};

} // namespace tumble
