#include "app/frame/timings.hpp"

#include <cmath>

namespace tumble {
namespace {

constexpr size_t marks_per_frame = 8;
constexpr size_t frames_ahead = 3;

} // namespace

double Series::percentile(double percent) const {
    if (size() == 0) {
        return 0;
    }
    std::array<float, capacity> sorted = samples_;
    const double rank = std::max(std::ceil(percent / 100 * static_cast<double>(size())), 1.0);
    float* const wanted = sorted.data() + static_cast<size_t>(rank) - 1;
    std::nth_element(sorted.data(), wanted, sorted.data() + size());
    return *wanted;
}

StageTimer::StageTimer(Device& device) : marks_((frames_ahead + 2) * marks_per_frame) {
    for (Mark& it : marks_) {
        it.time = device.make_timestamp();
    }
}

void StageTimer::mark(std::optional<Stage> ends) {
    // One collected mark is kept as the start of the next stage. If nobody collects, drop the
    // oldest.
    if (recorded_ - collected_ == marks_.size() - 1) {
        ++collected_;
    }
    Mark& next = at(recorded_++);
    next.time->record();
    next.ends = ends;
}

void StageTimer::collect(Timings& timings) {
    for (; collected_ < recorded_; ++collected_) {
        const Mark& next = at(collected_);
        if (recorded_ - collected_ > frames_ahead * marks_per_frame) {
            next.time->wait();
        } else if (!next.time->reached()) {
            return;
        }
        if (next.ends) {
            timings[*next.ends].add(next.time->microseconds_since(*at(collected_ - 1).time));
        }
    }
}

} // namespace tumble
