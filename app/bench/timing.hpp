// Wall-clock timing of device work, for the benchmarks and the panel's race.
#pragma once

#include "app/frame/timings.hpp"
#include "sim/device/array.hpp"
#include "sim/sort/sorter.hpp"

namespace tumble {

/// After warming up, the median of up to 41 runs: fewer, but five at least, once they pass 0.3 s.
template <class Prepare, class Work>
double median_microseconds(const Prepare& prepare, const Work& work) {
    Series times;
    double total = 0;
    for (int run = -2; run < 41 && (run < 5 || total < 3e5); ++run) {
        prepare();
        const double time = wall_microseconds(work);
        if (run >= 0) {
            times.add(time);
            total += time;
        }
    }
    return times.median();
}

/// One set of keys, paired with 0, 1, 2 and on, to be sorted again and again.
class SortTrial {
public:
    SortTrial(Device& device, const std::vector<uint32_t>& keys, uint32_t key_limit);

    /// Times `sort(keys, values)` from fresh input, waiting for the device before and after.
    template <class Sort> double time(const Sort& sort) {
        return median_microseconds([&] { refill(); },
                                   [&] {
                                       sort(keys_.data(), values_.data());
                                       device_->synchronize();
                                   });
    }

    /// Also compares the output with `std::stable_sort`'s.
    double time(SortMethod method);
    [[nodiscard]] bool all_correct() const { return all_correct_; }

    /// Copies the unsorted pairs to other device memory.
    void fill(uint32_t* keys, uint32_t* values) const;
    [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(keys_.size()); }
    [[nodiscard]] uint32_t key_limit() const { return key_limit_; }

private:
    void refill();

    Device* device_;
    uint32_t key_limit_;
    std::vector<uint32_t> expected_keys_;
    std::vector<uint32_t> expected_values_;
    Array<uint32_t> unsorted_keys_;
    Array<uint32_t> unsorted_values_;
    Array<uint32_t> keys_;
    Array<uint32_t> values_;
    std::unique_ptr<Sorter> sorter_;
    bool all_correct_ = true;
};

} // namespace tumble
