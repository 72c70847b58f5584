// Times stretches of OpenGL work on the device, and hands each result over once it is ready.
#pragma once

#include "render/gl.hpp"

#include <vector>

namespace tumble::render {

class DrawTimer {
public:
    DrawTimer() {
        for (size_t i = 0; i < in_flight; ++i) {
            queries_.emplace_back(create(glCreateQueries, GLenum{GL_TIME_ELAPSED}),
                                  [](GLuint it) { glDeleteQueries(1, &it); });
        }
    }

    /// If the device is so far behind that no query is free, the work goes untimed.
    template <class Work> void time(const Work& work) {
        if (started_ - collected_ == in_flight) {
            work();
            return;
        }
        glBeginQuery(GL_TIME_ELAPSED, queries_[started_++ % in_flight].id());
        try {
            work();
        } catch (...) {
            glEndQuery(GL_TIME_ELAPSED);
            throw;
        }
        glEndQuery(GL_TIME_ELAPSED);
    }

    /// Calls `take(microseconds)` for each finished stretch. Never waits.
    template <class Take> void collect(const Take& take) {
        for (; collected_ < started_; ++collected_) {
            const GLuint query = queries_[collected_ % in_flight].id();
            GLuint ready = 0;
            glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &ready);
            if (ready == 0) {
                return;
            }
            GLuint64 nanoseconds = 0;
            glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
            take(static_cast<double>(nanoseconds) / 1e3);
        }
    }

private:
    static constexpr size_t in_flight = 8;

    std::vector<Name> queries_;
    size_t started_ = 0;
    size_t collected_ = 0;
};

} // namespace tumble::render
