// Decides when the next frame is due. It only ever changes when frames happen, never what they are.
#pragma once

#include <algorithm>

namespace tumble {

enum class Pace { real_time, slow_motion, unlimited };

class Playback {
public:
    Pace pace = Pace::real_time;
    float slow_factor = 0.2F; ///< Simulated seconds per wall second in slow motion.

    [[nodiscard]] bool paused() const { return paused_; }
    void set_paused(bool paused) {
        paused_ = paused;
        single_steps_ = 0;
        owed_ = 0;
    }
    void step_once() {
        paused_ = true;
        ++single_steps_;
    }

    /// Time that the device could not keep up with is let go, not caught up later.
    void pass(double wall_seconds, double frame_time) {
        const double rate = pace == Pace::slow_motion ? slow_factor : 1.0;
        owed_ = std::min(owed_ + wall_seconds * rate,
                         frame_time + std::min(2 * wall_seconds, 0.25) * rate);
    }

    /// Whether to start a frame now. If so, it counts as started.
    bool take_frame(double frame_time) {
        if (paused_) {
            const bool asked = single_steps_ > 0;
            single_steps_ -= asked ? 1 : 0;
            return asked;
        }
        if (pace == Pace::unlimited) {
            return true;
        }
        // Starting half a frame early keeps equal frame and monitor rates in step despite jitter.
        if (owed_ < frame_time / 2) {
            return false;
        }
        owed_ -= frame_time;
        return true;
    }

private:
    bool paused_ = false;
    int single_steps_ = 0;
    double owed_ = 0;
};

} // namespace tumble
