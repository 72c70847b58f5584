// A stable counting sort in three per-item phases, which callers fuse into their own kernels.
#pragma once

#include "sim/device/array.hpp"

namespace tumble {

/// An item's key, and its ticket among the items with that key. Tickets come in any order.
struct alignas(8) Tally {
    uint32_t key;
    uint32_t ticket; ///< `ChainedView` keeps a link here instead.
};

/// Run `count` for every item, scan, run `enlist` for every item, then ask each `destination`.
struct CountingView {
    Tally* tallies;
    uint32_t* counts;  ///< By key; all zero before the first `count`.
    uint32_t* starts;  ///< By key: the number of items with a smaller key.
    uint32_t* members; ///< Items grouped by key, in ticket order.

    TUMBLE_PORTABLE void count(uint32_t item, uint32_t key) const {
        tallies[item] = {key, take_ticket(counts[key])};
    }

    TUMBLE_PORTABLE void enlist(uint32_t item) const {
        const Tally tally = tallies[item];
        members[starts[tally.key] + tally.ticket] = item;
    }

    /// Where a stable sort puts the item. Takes time in proportion to the items sharing its key.
    [[nodiscard]] TUMBLE_PORTABLE uint32_t destination(uint32_t item) const {
        const uint32_t key = tallies[item].key;
        const uint32_t first = starts[key];
        const uint32_t last = starts[key + 1];
        uint32_t slot = first;
        if (last - first > 1) {
            for (uint32_t member = first; member < last; ++member) {
                slot += members[member] < item ? 1 : 0;
            }
        }
        return slot;
    }

    /// After the scan, for every item: leaves `counts` ready for the next sort.
    TUMBLE_PORTABLE void uncount(uint32_t item) const {
        const Tally tally = tallies[item];
        if (tally.ticket == 0) {
            counts[tally.key] = 0;
        }
    }
};

/// The same sort for items that were counted before, where few share a key or change it. It needs
/// no `enlist`: in place of a ticket, each tally names the item with its key that came before it.
struct ChainedView {
    CountingView table;
    uint32_t* latest; ///< By key: the item that came last.

    TUMBLE_PORTABLE void recount(uint32_t item, uint32_t old_key, uint32_t key) const {
        if (key != old_key) {
            take_tickets(table.counts[old_key], ~0U); // One less.
            take_ticket(table.counts[key]);
        }
        table.tallies[item] = {key, exchange_atomically(latest[key], item)};
    }

    /// A chain has no end mark, and `latest` is never cleared: the count says how far to go.
    [[nodiscard]] TUMBLE_PORTABLE uint32_t destination(uint32_t item) const {
        const uint32_t key = table.tallies[item].key;
        const uint32_t first = table.starts[key];
        uint32_t member = latest[key];
        uint32_t slot = first + (member < item ? 1 : 0);
        for (uint32_t left = table.starts[key + 1] - first; left > 1; --left) {
            member = table.tallies[member].ticket;
            slot += member < item ? 1 : 0;
        }
        return slot;
    }
};

/// The memory behind a `CountingView`.
class CountingTable {
public:
    /// Keys must be below `key_limit`. `starts` is valid up to and including `key_limit`.
    CountingTable(Device& device, uint32_t items, uint32_t key_limit)
        : device_(&device), tallies_(device, items), counts_(device, key_limit + size_t{1}),
          starts_(device, counts_.size()), members_(device, items),
          scratch_(device, device.scan_scratch_bytes(key_limit + 1)) {}

    [[nodiscard]] CountingView view() const {
        return {tallies_.data(), counts_.data(), starts_.data(), members_.data()};
    }
    [[nodiscard]] const Array<Tally>& tallies() const { return tallies_; }

    /// Of the first `count` items, as far as it has room for them.
    [[nodiscard]] std::vector<uint32_t> download_keys(size_t count) const {
        std::vector<uint32_t> keys;
        for (const Tally& tally : tallies_.download(std::min(count, tallies_.size()))) {
            keys.push_back(tally.key);
        }
        return keys;
    }

    void clear() { counts_.zero(); }

    void scan() {
        device_->exclusive_scan(counts_.data(), starts_.data(),
                                static_cast<uint32_t>(counts_.size()), scratch_.data(),
                                scratch_.size());
    }

private:
    Device* device_;
    Array<Tally> tallies_;
    Array<uint32_t> counts_;
    Array<uint32_t> starts_;
    Array<uint32_t> members_;
    Array<std::byte> scratch_;
};

} // namespace tumble
