// Owns the particles on the device, and puts them back into cell order after they have moved.
#pragma once

#include "sim/grid/neighbours.hpp"
#include "sim/sort/counting_sort.hpp"
#include "sim/sort/sorter.hpp"

namespace tumble {

/// The particles after a step: in the order that it took them in, and counted under their new keys.
struct MovedView {
    HashGrid grid;
    CountingView table;
    uint32_t* latest; ///< Null, unless the sort is chained.
    uint32_t* sketches;
    Place* places;
    Motion* motions;

    /// Only a chained sort reads `old_key`.
    TUMBLE_PORTABLE void count(uint32_t index, const Place& place, uint32_t old_key) const {
        const glm::uvec3 subcell = grid.subcell(place.point);
        sketches[index] = HashGrid::sketch(subcell);
        if (latest != nullptr) {
            ChainedView{table, latest}.recount(index, old_key, grid.key(subcell));
        } else {
            table.count(index, grid.key(subcell));
        }
    }
    TUMBLE_PORTABLE void store(uint32_t index, const Place& place, const Motion& motion,
                               uint32_t old_key) const {
        places[index] = place;
        motions[index] = motion;
        count(index, place, old_key);
    }
    [[nodiscard]] TUMBLE_PORTABLE uint32_t destination(uint32_t index) const {
        return latest != nullptr ? ChainedView{table, latest}.destination(index)
                                 : table.destination(index);
    }
};

struct CountParticles {
    MovedView moved;
    TUMBLE_PORTABLE void operator()(uint32_t i) const { moved.count(i, moved.places[i], 0); }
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

/// Notes which particle is in each slot: from `given` if there is one, else by the counting sort.
struct FillSlots {
    MovedView moved;
    uint32_t count;
    const uint32_t* given;
    uint32_t* indices;
    uint32_t* sketches;
    TUMBLE_PORTABLE void operator()(uint32_t turn) const {
        // Backwards, to start with what the step wrote last and end with what the next reads first:
        // both are then still in the cache.
        const uint32_t i = count - 1 - turn;
        const uint32_t index = given != nullptr ? given[i] : i;
        const uint32_t sketch = moved.sketches[index];
        const uint32_t slot = given != nullptr ? i : moved.destination(i);
        indices[slot] = index;
        sketches[slot] = sketch;
    }
};

/// A step reads `sorted()` and stores into `begin_step()`, which `turn_to` makes `moved()`. Then
/// `rebin`, or `write_pairs`, `sort_pairs` and `reorder` in turn, renew `sorted()`. All ways give
/// the same bits. Only a step moves particles in memory, since it reads and writes them anyway.
template <class DeviceType> class CellOrder {
public:
    /// The particles start out as moved.
    CellOrder(DeviceType& device, const HashGrid& grid, const Particles& particles)
        : device_(&device), grid_(grid), size_(particles.size()),
          table_(device, size_, grid.key_limit), latest_(device, grid.key_limit),
          sorter_(make_sorter(device, size_, grid.key_limit)), indices_(device, size_),
          sketches_(device, size_t{size_} + sketch_padding), moved_sketches_(device, size_),
          places_{Array(device, particles.places), Array<Place>(device, size_)},
          motions_{Array(device, particles.motions), Array<Motion>(device, size_)} {
        count();
    }

    [[nodiscard]] uint32_t size() const { return size_; }
    [[nodiscard]] const HashGrid& grid() const { return grid_; }
    [[nodiscard]] SortedView sorted() const {
        return {grid_,           table_.view().starts,  sketches_.data(),
                indices_.data(), places_[side_].data(), motions_[side_].data()};
    }
    [[nodiscard]] MovedView moved() const { return view_of(side_, false); }

    /// A chained step is quicker, but gives no tickets, and only `rebin_chained` may follow it.
    [[nodiscard]] MovedView begin_step(bool chained) {
        if (!chained) {
            table_.clear();
        }
        return view_of(1 - side_, chained);
    }

    /// Which of the two sets of arrays holds the moved particles: 0 or 1.
    [[nodiscard]] uint32_t side() const { return side_; }
    void turn_to(uint32_t side) { side_ = side % 2; }

    /// Readies the moved particles for a sort, as a step does.
    void count() {
        table_.clear();
        device_->for_each("count", size_, CountParticles{moved()});
    }

    void rebin_chained() {
        table_.scan();
        fill_slots(view_of(side_, true), nullptr);
    }

    void rebin(SortMethod method) {
        if (method == SortMethod::incremental) {
            // Forces are quadratic in a cell's crowd too, so this needs no way out for crowds.
            table_.scan();
            device_->for_each("enlist", size_, EnlistParticles{table_.view()});
            fill_slots(moved(), nullptr);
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
    void reorder(const uint32_t* sorted_indices) {
        table_.scan();
        fill_slots(moved(), sorted_indices);
    }

    /// The moved ones.
    [[nodiscard]] Array<Place>& places() { return places_[side_]; }
    [[nodiscard]] Array<Motion>& motions() { return motions_[side_]; }

    /// The keys that the latest sort was given.
    [[nodiscard]] std::vector<uint32_t> download_keys() const {
        return table_.download_keys(size_);
    }

private:
    [[nodiscard]] MovedView view_of(uint32_t side, bool chained) const {
        return {grid_,
                table_.view(),
                chained ? latest_.data() : nullptr,
                moved_sketches_.data(),
                places_[side].data(),
                motions_[side].data()};
    }

    void fill_slots(const MovedView& view, const uint32_t* given) {
        device_->for_each("reorder", size_,
                          FillSlots{view, size_, given, indices_.data(), sketches_.data()});
    }

    DeviceType* device_;
    HashGrid grid_;
    uint32_t size_;
    CountingTable table_;
    Array<uint32_t> latest_;
    std::unique_ptr<Sorter> sorter_;
    Array<uint32_t> indices_;
    Array<uint32_t> sketches_;
    Array<uint32_t> moved_sketches_;
    std::array<Array<Place>, 2> places_;
    std::array<Array<Motion>, 2> motions_;
    uint32_t side_ = 0;
    std::optional<Array<uint32_t>> pairs_; ///< Only when a library sort is forced on every step.
};

} // namespace tumble
