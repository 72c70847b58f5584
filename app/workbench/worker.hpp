// One long-lived thread that runs a job at a time, so that the window never waits for a slow frame.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace tumble {

class Worker {
public:
    using Job = std::function<void(const std::stop_token&)>;
    using Clock = std::chrono::steady_clock;

    Worker() : thread_([this](const std::stop_token& quit) { serve(quit); }) {}
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { request_stop(); }

    /// From `start` until `collect` has seen the job end.
    [[nodiscard]] bool busy() const { return busy_; }

    void start(Job job) {
        const std::scoped_lock lock(mutex_);
        if (stop_.stop_requested()) {
            stop_ = {};
        }
        job_ = std::move(job);
        busy_ = true;
        changed_.notify_all();
    }

    void request_stop() { stop_.request_stop(); }

    /// Whether the job ended by the deadline. Rethrows what it threw.
    bool collect(Clock::time_point deadline) {
        std::unique_lock lock(mutex_);
        if (!changed_.wait_until(lock, deadline, [&] { return !job_; })) {
            return false;
        }
        busy_ = false;
        if (error_) {
            std::rethrow_exception(std::exchange(error_, nullptr));
        }
        return true;
    }

private:
    void serve(const std::stop_token& quit) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, quit, [&] { return job_ != nullptr; })) {
            const std::stop_token stop = stop_.get_token();
            lock.unlock();
            try {
                job_(stop);
            } catch (...) {
                error_ = std::current_exception();
            }
            lock.lock();
            job_ = nullptr;
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    Job job_;
    std::exception_ptr error_;
    std::stop_source stop_;
    bool busy_ = false;
    std::jthread thread_; ///< Last, so that it ends before what it uses.
};

} // namespace tumble
