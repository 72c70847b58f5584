#include "app/bench/timing.hpp"

#include <numeric>

namespace tumble {
namespace {

std::vector<uint32_t> sequence(size_t size) {
    std::vector<uint32_t> values(size);
    std::iota(values.begin(), values.end(), 0U);
    return values;
}

} // namespace

SortTrial::SortTrial(Device& device, const std::vector<uint32_t>& keys, uint32_t key_limit)
    : device_(&device), key_limit_(key_limit), expected_values_(sequence(keys.size())),
      unsorted_keys_(device, keys), unsorted_values_(device, expected_values_),
      keys_(device, keys.size()), values_(device, keys.size()),
      sorter_(make_sorter(device, size(), key_limit)) {
    std::ranges::stable_sort(expected_values_, {}, [&](uint32_t value) { return keys[value]; });
    for (const uint32_t value : expected_values_) {
        expected_keys_.push_back(keys[value]);
    }
}

double SortTrial::time(SortMethod method) {
    const double result = time(
        [&](uint32_t* keys, uint32_t* values) { sorter_->sort(method, keys, values, size()); });
    all_correct_ = all_correct_ && keys_.download() == expected_keys_ &&
                   values_.download() == expected_values_;
    return result;
}

void SortTrial::fill(uint32_t* keys, uint32_t* values) const {
    device_->copy(keys, unsorted_keys_.data(), unsorted_keys_.bytes());
    device_->copy(values, unsorted_values_.data(), unsorted_values_.bytes());
}

void SortTrial::refill() {
    fill(keys_.data(), values_.data());
    device_->synchronize();
}

} // namespace tumble
