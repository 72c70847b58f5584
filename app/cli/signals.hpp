// Turns Ctrl-C and SIGTERM into a request to stop, so that a command can end in good order.
#pragma once

#include <csignal>

namespace tumble {

/// While one lives, the first such signal is only noted; a second has its usual effect.
class StopSignals {
public:
    StopSignals() : interrupt_(std::signal(SIGINT, note)), terminate_(std::signal(SIGTERM, note)) {}
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals() {
        noted = 0;
        static_cast<void>(std::signal(SIGINT, interrupt_));
        static_cast<void>(std::signal(SIGTERM, terminate_));
    }

    /// The signal's number, or 0.
    [[nodiscard]] static int received() { return noted; }

private:
    using Handler = void (*)(int);

    static void note(int signal) {
        noted = signal;
        static_cast<void>(std::signal(signal, SIG_DFL));
    }

    static inline volatile std::sig_atomic_t noted = 0; ///< A handler can reach nothing else.
    Handler interrupt_;
    Handler terminate_;
};

} // namespace tumble
