// The part of a sorter that both back ends share: the choice of method, and the counting sort.
#pragma once

#include "sim/sort/counting_sort.hpp"
#include "sim/sort/sorter.hpp"
#include "sim/sort/workspace.hpp"

namespace tumble {

/// Ranking among equal keys is quadratic, so this gives up once a key has too many.
struct CountPairs {
    CountingView table;
    const uint32_t* keys;
    uint32_t crowd_limit;
    uint32_t* crowded;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        if (peek(*crowded) == 0 && table.count(i, keys[i]) == crowd_limit) {
            take_ticket(*crowded);
        }
    }
};

struct EnlistPairs {
    CountingView table;
    const uint32_t* values;
    uint32_t* saved_values;
    const uint32_t* crowded;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        if (*crowded == 0) {
            table.enlist(i);
            table.uncount(i);
            saved_values[i] = values[i];
        }
    }
};

struct PlacePairs {
    CountingView table;
    const uint32_t* saved_values;
    uint32_t* keys;
    uint32_t* values;
    const uint32_t* crowded;
    volatile uint32_t* gave_up;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        if (*crowded != 0) {
            if (i == 0) {
                *gave_up = 1;
            }
            return;
        }
        const uint32_t slot = table.destination(i);
        keys[slot] = table.tallies[i].key;
        values[slot] = saved_values[i];
    }
};

/// `Library` supplies the back end's `crowd_limit`, `scratch_bytes`, `thrust_sort` and
/// `radix_sort`.
template <class DeviceType, class Library> class SorterCore final : public Sorter {
public:
    SorterCore(DeviceType& device, uint32_t count, uint32_t key_limit)
        : device_(&device), capacity_(count), key_limit_(std::max(key_limit, 2U)),
          workspace_(device, count, Library::scratch_bytes(device, count)), crowded_(device, 1),
          gave_up_(device) {}

    void sort(SortMethod method, uint32_t* keys, uint32_t* values, uint32_t count) override {
        if (count == 0 ||
            (method == SortMethod::incremental && try_counting(keys, values, count))) {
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
    /// Leaves the pairs as they were if some key is too crowded.
    bool try_counting(uint32_t* keys, uint32_t* values, uint32_t count) {
        // The table must not outgrow the job.
        if (key_limit_ > (1U << 18U) + uint64_t{16} * count) {
            return false;
        }
        if (!table_) {
            table_.emplace(*device_, capacity_, key_limit_);
        }
        const CountingView table = table_->view();
        workspace_.reset();
        uint32_t* saved = workspace_.take_words(count);
        device_->for_each("count", count,
                          CountPairs{table, keys, Library::crowd_limit, crowded_.data()});
        table_->scan();
        device_->for_each("enlist", count, EnlistPairs{table, values, saved, crowded_.data()});
        device_->for_each("place", count,
                          PlacePairs{table, saved, keys, values, crowded_.data(), gave_up_.data()});
        device_->synchronize();
        if (!gave_up_.raised()) {
            return true;
        }
        gave_up_.lower();
        table_->clear();
        device_->zero(crowded_.data(), crowded_.bytes());
        return false;
    }

    DeviceType* device_;
    uint32_t capacity_;
    uint32_t key_limit_;
    Workspace workspace_;
    std::optional<CountingTable> table_; ///< Made on first use: the default frame never needs it.
    Array<uint32_t> crowded_;
    Flag gave_up_;
};

} // namespace tumble
