// The part of a sorter that both back ends share: the choice of method.
#pragma once

#include "sim/sort/sorter.hpp"
#include "sim/sort/workspace.hpp"

namespace tumble {

/// `Library` supplies the back end's `scratch_bytes`, `thrust_sort`, `radix_sort` and
/// `Incremental`, whose `sort` may give up.
template <class DeviceType, class Library> class SorterCore final : public Sorter {
public:
    SorterCore(DeviceType& device, uint32_t count, uint32_t key_limit)
        : device_(&device), capacity_(count), key_limit_(std::max(key_limit, 2U)),
          workspace_(device, count, Library::scratch_bytes(device, count)) {}

    void sort(SortMethod method, uint32_t* keys, uint32_t* values, uint32_t count) override {
        if (count == 0 ||
            (method == SortMethod::incremental && try_incremental(keys, values, count))) {
            return;
        }
        workspace_.reset();
        if (method == SortMethod::thrust) {
            Library::thrust_sort(*device_, workspace_, keys, values, count);
        } else {
            const int bits = std::bit_width(key_limit_ - 1);
            Library::radix_sort(*device_, workspace_, keys, values, count, bits);
        }
    }

private:
    /// Keys that were unsuitable once are likely to stay so, and each failure doubles the pause.
    bool try_incremental(uint32_t* keys, uint32_t* values, uint32_t count) {
        if (pause_left_ > 0) {
            --pause_left_;
            return false;
        }
        if (!incremental_) {
            incremental_.emplace(*device_, capacity_);
        }
        workspace_.reset();
        const bool sorted = incremental_->sort(workspace_, keys, values, count);
        pause_left_ = sorted ? 0 : next_pause_;
        next_pause_ = sorted ? 0 : std::min(2 * next_pause_ + 1, 31U);
        return sorted;
    }

    DeviceType* device_;
    uint32_t capacity_;
    uint32_t key_limit_;
    Workspace workspace_;
    /// Made on first use: the default frame never needs it.
    std::optional<typename Library::Incremental> incremental_;
    uint32_t pause_left_ = 0;
    uint32_t next_pause_ = 0;
};

} // namespace tumble
