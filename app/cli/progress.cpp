#include "app/cli/progress.hpp"

#include <cstdint> // Before indicators, which uses it without including it.

#include <indicators/progress_bar.hpp>

#include <chrono>
#include <iostream>

namespace tumble {

namespace option = indicators::option;
using Clock = std::chrono::steady_clock;

struct Progress::Bar {
    indicators::ProgressBar bar{option::BarWidth{30}, option::ShowPercentage{true},
                                option::ShowElapsedTime{true}, option::ShowRemainingTime{true},
                                option::Stream{std::cerr}};
    Clock::time_point next_update;
};

Progress::Progress(std::ostream& stream) {
    if (&stream == &std::cerr && termcolor::_internal::is_atty(stream)) {
        bar_ = std::make_unique<Bar>();
    }
}

Progress::~Progress() {
    if (bar_) {
        std::cerr << "\r\033[K" << std::flush;
    }
}

void Progress::update(double done) {
    if (bar_ && Clock::now() >= bar_->next_update) {
        // At 100 the library would end the line.
        bar_->bar.set_progress(static_cast<size_t>(std::clamp(100 * done, 0.0, 99.0)));
        bar_->next_update = Clock::now() + std::chrono::milliseconds(100);
    }
}

} // namespace tumble
