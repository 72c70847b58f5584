// Puts the engine's particles into cell order. The same sort leaves out those that were removed.
#pragma once

#include "sim/engine/levels.hpp"
#include "sim/engine/state.hpp"
#include "sim/sort/counting_sort.hpp"

namespace tumble {

/// Counts each particle under its key if there is a table, and writes the pairs if there is room.
struct KeyParticles {
    GridView grid;
    const Core* cores;
    const Tag* tags; ///< Null if none was removed.
    CountingView table;
    uint32_t removed_key;
    uint32_t* cells;
    uint32_t* indices;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const Core core = cores[slot];
        const bool removed = tags != nullptr && tags[slot].kind == Tag::removed;
        const uint32_t key =
            removed ? removed_key : grid.key(grid.space.wrapped(core.point), core.radius);
        if (table.tallies != nullptr && removed) {
            table.tallies[slot] = {key, no_slot};
        } else if (table.tallies != nullptr) {
            table.count(slot, key);
        }
        if (cells != nullptr) {
            cells[slot] = key;
            indices[slot] = slot;
        }
    }
};

struct EnlistRemaining {
    CountingView table;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        if (table.tallies[slot].ticket != no_slot) {
            table.enlist(slot);
        }
    }
};

/// Through `order` if it is given, and else by the counting sort.
struct MoveParticles {
    CountingView table;
    const uint32_t* order;
    Space space;
    HotView from;
    HotView to;
    const Tag* old_tags;
    Tag* tags;
    const Rates* old_rates; ///< Null if the next pass makes them anew.
    Rates* rates;
    uint32_t* slot_now;
    uint32_t listed;      ///< The slots that the lists were built for.
    bool lists_are_fresh; ///< Whether those are still the slots.
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        const uint32_t source = order != nullptr ? order[i] : i;
        const Mover read = from.load(source);
        Tag tag = old_tags[source];
        tag.listed_as = lists_are_fresh ? source : tag.listed_as;
        tag.listed_as = tag.listed_as < listed ? tag.listed_as : no_slot;
        const uint32_t slot = tag.kind == Tag::removed ? no_slot
                              : order != nullptr       ? i
                                                       : table.destination(i);
        table.uncount(i);
        if (tag.listed_as != no_slot) {
            slot_now[tag.listed_as] = slot;
        }
        if (slot == no_slot) {
            return;
        }
        to.store(slot, {{space.wrapped(read.core.point), read.core.radius},
                        read.flow,
                        {read.turn.spin, read.turn.material()}});
        tags[slot] = tag;
        if (old_rates != nullptr) {
            rates[slot] = old_rates[source];
        }
    }
};

template <class DeviceType> class Ordering {
public:
    /// `spare` is written in turn with the state's own arrays.
    Ordering(DeviceType& device, EngineState& state, HotArrays& spare, const SolverSetup& setup,
             const Search& search)
        : device_(&device), state_(&state), spare_(&spare), spare_cold_(device),
          space_(setup.scene->domain), search_(search), kinds_(setup.particles->kinds),
          table_size_(setup.table_size), device_levels_(device, 0), pairs_(device, 0) {
        fit();
    }

    [[nodiscard]] GridView grid() const {
        return {device_levels_.data(), static_cast<uint32_t>(levels_.size()), table_->view().starts,
                space_};
    }
    [[nodiscard]] HashGrid finest() const {
        HashGrid grid = levels_.front().grid;
        grid.key_limit = key_limit();
        return grid;
    }
    [[nodiscard]] const CountingTable& table() const { return *table_; }

    /// Whether the lists were built for the slots as they are.
    bool lists_are_fresh = false;

    /// `removed` of the particles are tagged so.
    void sort(SortMethod method, uint32_t removed, bool with_rates) {
        const uint32_t size = state_->size;
        if (method == SortMethod::incremental) {
            write_keys(nullptr, nullptr, true, removed);
            table_->scan();
            device_->for_each("enlist", size, EnlistRemaining{table_->view()});
            move(nullptr, with_rates);
        } else {
            pairs_.reserve(size_t{2} * size);
            write_keys(pairs_.data(), pairs_.data() + size, true, removed);
            sort_pairs(method, pairs_.data(), pairs_.data() + size);
            reorder(pairs_.data() + size, with_rates);
        }
        state_->size -= removed;
    }

    /// With `counting`, `reorder` must follow.
    void write_keys(uint32_t* cells, uint32_t* indices, bool counting, uint32_t removed = 0) {
        fit();
        device_->for_each("keys", state_->size,
                          KeyParticles{grid(), state_->hot.cores.data(),
                                       removed > 0 ? state_->cold.tags.data() : nullptr,
                                       counting ? table_->view() : CountingView{}, key_limit() - 1,
                                       cells, indices});
    }

    void sort_pairs(SortMethod method, uint32_t* cells, uint32_t* indices) {
        if (!sorter_) {
            sorter_ =
                make_sorter(*device_, static_cast<uint32_t>(table_->tallies().size()), key_limit());
        }
        sorter_->sort(method, cells, indices, state_->size);
    }

    void reorder(const uint32_t* order, bool with_rates) {
        table_->scan();
        move(order, with_rates);
    }

private:
    [[nodiscard]] uint32_t key_limit() const {
        return levels_.back().first_key + levels_.back().grid.key_limit + 1;
    }

    /// The grids follow from the count alone, so that spare room never changes the order.
    void fit() {
        const uint32_t rounded = std::bit_ceil(state_->size);
        const size_t room = state_->hot.cores.size();
        if (rounded != rounded_size_ || table_->tallies().size() < state_->size) {
            rounded_size_ = rounded;
            levels_ = make_levels(space_.coordinates, search_, kinds_, rounded, table_size_);
            device_levels_.write(0, levels_);
            sorter_.reset();
            table_.reset();
            table_ =
                std::make_unique<CountingTable>(*device_, static_cast<uint32_t>(room), key_limit());
        }
        spare_->reserve(state_->size);
        spare_cold_.tags.reserve(state_->size);
        spare_cold_.rates.reserve(state_->size);
    }

    void move(const uint32_t* order, bool with_rates) {
        EngineState& it = *state_;
        it.slot_now.reserve(it.lists.layout.slots);
        device_->for_each(
            "reorder", it.size,
            MoveParticles{table_->view(), order, space_, it.hot.view(), spare_->view(),
                          it.cold.tags.data(), spare_cold_.tags.data(),
                          with_rates ? it.cold.rates.data() : nullptr, spare_cold_.rates.data(),
                          it.slot_now.data(), it.lists.layout.slots, lists_are_fresh});
        std::swap(it.hot, *spare_);
        std::swap(it.cold, spare_cold_);
        lists_are_fresh = false;
    }

    DeviceType* device_;
    EngineState* state_;
    HotArrays* spare_;
    SlotArrays spare_cold_;
    Space space_;
    Search search_;
    std::vector<Kind> kinds_;
    uint32_t table_size_;
    uint32_t rounded_size_ = 0;
    std::vector<Level> levels_;
    Array<Level> device_levels_;
    std::unique_ptr<CountingTable> table_;
    std::unique_ptr<Sorter> sorter_;
    Array<uint32_t> pairs_; ///< Only when a library sort is forced between steps.
};

} // namespace tumble
