// Owns the particles on the device, and puts them back into cell order after they have moved.
#pragma once

#include "sim/grid/neighbours.hpp"
#include "sim/sort/counting_sort.hpp"
#include "sim/sort/sorter.hpp"

namespace tumble {

/// The particles after a step: in their old slots, and counted under their new keys.
struct MovedView {
    HashGrid grid;
    CountingView table;
    Place* places;
    Motion* motions;

    TUMBLE_PORTABLE void store(uint32_t slot, const Place& place, const Motion& motion) const {
        places[slot] = place;
        motions[slot] = motion;
        table.count(slot, grid.key(grid.subcell(place.point)));
    }
};

struct StoreParticles {
    MovedView moved;
    const Place* places;
    const Motion* motions;
    TUMBLE_PORTABLE void operator()(uint32_t i) const { moved.store(i, places[i], motions[i]); }
};

struct EnlistParticles {
    CountingView table;
    TUMBLE_PORTABLE void operator()(uint32_t i) const { table.enlist(i); }
};

struct WritePairs {
    const Tally* tallies;
    uint32_t* cells;
    uint32_t* indices;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        cells[i] = tallies[i].key;
        indices[i] = i;
    }
};

/// Moves particles to their sorted slots: through `order` if given, else by the counting sort.
/// `also(old_slot)` can use each particle while it is in the cache.
template <class Also> struct ReorderParticles {
    Also also;
    MovedView moved;
    uint32_t count;
    const uint32_t* order;
    uint32_t* sketches;
    Place* places;
    Motion* motions;
    TUMBLE_PORTABLE void operator()(uint32_t turn) const {
        // Backwards, to start with what the step wrote last and end with what the next reads first:
        // both are then still in the cache.
        const uint32_t i = count - 1 - turn;
        const uint32_t from = order != nullptr ? order[i] : i;
        const Place place = moved.places[from];
        const Motion motion = moved.motions[from];
        const uint32_t to = order != nullptr ? i : moved.table.destination(i);
        moved.table.uncount(i);
        places[to] = place;
        motions[to] = motion;
        sketches[to] = HashGrid::sketch(moved.grid.subcell(place.point));
        also(from);
    }
};

struct NothingElse {
    TUMBLE_PORTABLE void operator()(uint32_t /*slot*/) const {}
};

/// A step reads `sorted()` and stores into `moved()`; `rebin`, or `write_pairs`, `sort_pairs` and
/// `reorder` in turn, then fill `sorted()` again. Both ways give the same bits.
template <class DeviceType> class CellOrder {
public:
    /// The particles start out as moved.
    CellOrder(DeviceType& device, const HashGrid& grid, const Particles& particles)
        : device_(&device), grid_(grid), size_(particles.size()),
          table_(device, size_, grid.key_limit),
          sorter_(make_sorter(device, size_, grid.key_limit)),
          sketches_(device, size_t{size_} + sketch_batch), places_(device, particles.places),
          motions_(device, particles.motions), moved_places_(device, size_),
          moved_motions_(device, size_) {
        mark_moved();
    }

    [[nodiscard]] uint32_t size() const { return size_; }
    [[nodiscard]] const HashGrid& grid() const { return grid_; }
    [[nodiscard]] SortedView sorted() const {
        return {grid_, table_.view().starts, sketches_.data(), places_.data(), motions_.data()};
    }
    [[nodiscard]] MovedView moved() const {
        return {grid_, table_.view(), moved_places_.data(), moved_motions_.data()};
    }

    /// Makes the sorted particles the moved ones, as a step of no length would.
    void mark_moved() {
        device_->for_each("store", size_, StoreParticles{moved(), places_.data(), motions_.data()});
    }

    void rebin(SortMethod method) {
        if (method == SortMethod::incremental) {
            // Forces are quadratic in a cell's crowd too, so this needs no way out for crowds.
            table_.scan();
            device_->for_each("enlist", size_, EnlistParticles{table_.view()});
            move_into_place(nullptr, NothingElse{});
            return;
        }
        if (!pairs_) {
            pairs_.emplace(*device_, size_t{2} * size_);
        }
        uint32_t* const cells = pairs_->data();
        write_pairs(cells, cells + size_);
        sort_pairs(method, cells, cells + size_);
        reorder(cells + size_);
    }

    void write_pairs(uint32_t* cells, uint32_t* indices) {
        device_->for_each("keys", size_, WritePairs{table_.view().tallies, cells, indices});
    }
    void sort_pairs(SortMethod method, uint32_t* cells, uint32_t* indices) {
        sorter_->sort(method, cells, indices, size_);
    }
    template <class Also = NothingElse>
    void reorder(const uint32_t* sorted_indices, const Also& also = {}) {
        table_.scan();
        move_into_place(sorted_indices, also);
    }

    /// The sorted ones.
    [[nodiscard]] const Array<Place>& places() const { return places_; }
    [[nodiscard]] const Array<Motion>& motions() const { return motions_; }

    /// The keys that the latest sort was given.
    [[nodiscard]] std::vector<uint32_t> download_keys() const {
        return table_.download_keys(size_);
    }

private:
    template <class Also> void move_into_place(const uint32_t* order, const Also& also) {
        device_->for_each("reorder", size_,
                          ReorderParticles<Also>{also, moved(), size_, order, sketches_.data(),
                                                 places_.data(), motions_.data()});
    }

    DeviceType* device_;
    HashGrid grid_;
    uint32_t size_;
    CountingTable table_;
    std::unique_ptr<Sorter> sorter_;
    Array<uint32_t> sketches_;
    Array<Place> places_;
    Array<Motion> motions_;
    Array<Place> moved_places_;
    Array<Motion> moved_motions_;
    std::optional<Array<uint32_t>> pairs_; ///< Only when a library sort is forced on every step.
};

} // namespace tumble
