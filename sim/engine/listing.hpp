// Builds each particle's lists of neighbours and of pieces of wall. What was touching comes first,
// in its old order and with its history.
#pragma once

#include "sim/engine/device_walls.hpp"
#include "sim/engine/levels.hpp"
#include "sim/engine/state.hpp"
#include "sim/errors.hpp"

namespace tumble {

/// A row that outgrows its place moves to one twice as long. Past the end of the list it goes on
/// counting, so that the host learns how much room to make.
struct RowWriter {
    const ListView& list;
    Control* control;
    Row row;
    uint32_t stride;
    uint32_t room;

    TUMBLE_PORTABLE RowWriter(const ListView& into, Control* tell, uint32_t slot)
        : list(into), control(tell),
          row{slot / into.lanes * into.lanes * into.width + slot % into.lanes, 0},
          stride(into.lanes), room(into.width) {}

    /// Where it went, or `no_slot`.
    TUMBLE_PORTABLE uint32_t add(uint32_t entry) {
        if (row.length == room) {
            move();
        }
        const uint32_t at = row.first != no_slot ? row.first + row.length * stride : no_slot;
        ++row.length;
        if (at != no_slot) {
            list.entries[at] = entry;
        }
        return at;
    }

    TUMBLE_PORTABLE void move() {
        const uint32_t units = 2 * room / Control::long_unit + 1;
        room = units * Control::long_unit;
        const uint64_t first =
            list.long_rows + uint64_t{take_tickets(control->long_room, units)} * Control::long_unit;
        const bool fits = row.first != no_slot && first + room <= list.capacity;
        for (uint32_t k = 0; fits && k < row.length; ++k) {
            const uint32_t from = row.first + k * stride;
            list.entries[first + k] = list.entries[from];
            for (uint32_t vector = 0;
                 (list.entries[from] & ListView::touching) != 0 && 3 * vector < list.planes;
                 ++vector) {
                list.remember(static_cast<uint32_t>(first + k), vector, list.recall(from, vector));
            }
        }
        row.first = fits ? static_cast<uint32_t>(first) : no_slot;
        stride = 1;
    }
};

struct ListNeighbours {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = 8;
    GridView grid;
    Search search;
    const Core* cores;
    const Tag* tags;
    const Kind* kinds; ///< Null if none is frozen.
    const uint32_t* slot_now;
    ListView old;
    uint32_t old_slots;
    ListView list;
    Control* control;

    /// Adds what the search finds, unless it was kept from the old list.
    struct Adder {
        static constexpr int at_hand = 6;
        RowWriter writer;
        uint32_t kept = 0;
        std::array<uint32_t, at_hand> latest{no_slot, no_slot, no_slot, no_slot, no_slot, no_slot};

        TUMBLE_PORTABLE uint32_t keep(uint32_t other) {
            TUMBLE_UNROLL
            for (int i = at_hand - 1; i > 0; --i) {
                latest[i] = latest[i - 1];
            }
            latest[0] = other;
            ++kept;
            return writer.add(other | ListView::touching);
        }

        TUMBLE_PORTABLE void operator()(uint32_t other) {
            if (kept == 0 || !was_kept(other)) {
                writer.add(other);
            }
        }

        [[nodiscard]] TUMBLE_PORTABLE bool was_kept(uint32_t other) const {
            bool known = false;
            TUMBLE_UNROLL
            for (const uint32_t slot : latest) {
                known = known || slot == other;
            }
            for (uint32_t k = 0; !known && k + at_hand < kept && writer.row.first != no_slot; ++k) {
                known = writer.list.entries[writer.row.first + k * writer.stride] ==
                        (other | ListView::touching);
            }
            return known;
        }
    };

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const Tag tag = tags[slot];
        Adder adder{{list, control, slot}};
        if (list.planes > 0 && tag.listed_as < old_slots) {
            keep_touching(old.rows[tag.listed_as], adder);
        }
        if (kinds == nullptr || kinds[tag.kind].frozen == 0) {
            grid.search(cores, slot, search.pair_reach, search.margin, adder);
        }
        list.rows[slot] = adder.writer.row;
        if (adder.writer.row.length > list.width) {
            take_ticket(control->long_rows);
            take_tickets(control->long_entries, adder.writer.row.length);
        }
    }

    TUMBLE_PORTABLE void keep_touching(const Row row, Adder& adder) const {
        for (uint32_t k = 0, from = row.first; k < row.count(); ++k, from += old.stride(row)) {
            const uint32_t entry = read_only(old.entries + from);
            const uint32_t other = (entry & ListView::touching) != 0
                                       ? read_only(slot_now + (entry & ~ListView::touching))
                                       : no_slot;
            if (other == no_slot) {
                continue;
            }
            const glm::vec3 sliding = old.recall(from, 0);
            if (const uint32_t at = adder.keep(other); at != no_slot) {
                list.remember(at, 0, sliding);
                if (list.planes > 3) {
                    list.remember(at, 1, old.planes > 3 ? old.recall(from, 1) : glm::vec3(0));
                }
            }
        }
    }
};

struct ListWalls {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = 4;
    WallsView walls;
    uint32_t features;
    Space space;
    Search search;
    const Core* cores;
    const Tag* tags;
    const Kind* kinds;
    const Row* old_rows; ///< Of neighbours, which say whether there is a row of walls.
    WallListView old;
    uint32_t old_slots;
    Row* rows;
    WallListView list;
    uint32_t* near_slots;
    Control* control;

    template <class Visit>
    TUMBLE_PORTABLE void visit_near(const Core& core, const Visit& visit) const {
        const glm::dvec3 position = space.metres_for_walls(core.point);
        for (uint32_t wall = 0; wall < walls.count; ++wall) {
            const Pose& pose = walls.poses[wall];
            if (!pose.present || walls.roots[wall] == WallsView::no_root) {
                continue;
            }
            const glm::dvec3 own = pose.to_own(position);
            const glm::vec3 rough(own);
            const auto reach =
                static_cast<float>(core.radius * search.wall_reach + search.margin + pose.grown);
            const auto wanted = [&](const TreeNode& node) {
                const glm::vec3 outside = rough - glm::clamp(rough, node.min, node.max);
                return glm::dot(outside, outside) <= reach * reach;
            };
            walk_tree(walls.nodes + walls.roots[wall], wanted, [&](uint32_t feature) {
                if (walls.features[feature].nearest(own).distance < reach) {
                    visit(feature);
                }
            });
        }
    }

    [[nodiscard]] TUMBLE_PORTABLE bool goes_on(const WallEntry& entry) const {
        return (entry.flags & WallEntry::touching) != 0 && entry.feature < features &&
               walls.poses[walls.features[entry.feature].wall].present;
    }

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const Tag tag = tags[slot];
        const Core core = cores[slot];
        uint32_t room = 0;
        if (kinds == nullptr || kinds[tag.kind].frozen == 0) {
            visit_near(core, [&](uint32_t /*feature*/) { ++room; });
        }
        if (room == 0) {
            return;
        }
        const bool had_row =
            tag.listed_as < old_slots && (old_rows[tag.listed_as].length & Row::near_wall) != 0;
        const Row before = had_row ? old.rows[tag.listed_as] : Row{0, 0};
        for (uint32_t k = 0; k < before.length; ++k) {
            room += goes_on(old.entries[before.first + k]) ? 1 : 0;
        }
        Row row{take_tickets(control->wall_entries, room), 0};
        near_slots[take_ticket(control->near_walls)] = slot;
        if (uint64_t{row.first} + room > list.capacity) {
            return;
        }
        WallEntry* const entries = list.entries + row.first;
        for (uint32_t k = 0; k < before.length; ++k) {
            if (goes_on(old.entries[before.first + k])) {
                entries[row.length++] = old.entries[before.first + k];
            }
        }
        const uint32_t kept = row.length;
        visit_near(core, [&](uint32_t feature) {
            bool known = false;
            for (uint32_t k = 0; k < kept; ++k) {
                known = known || entries[k].feature == feature;
            }
            if (!known) {
                entries[row.length++] = {feature, 0, {}, glm::vec3(0), 0};
            }
        });
        list.rows[slot] = row;
        rows[slot].length |= Row::near_wall;
    }
};

/// The old lists stay whole until the new ones fit, so running out of room loses nothing.
template <class DeviceType> class Listing {
public:
    Listing(DeviceType& device, EngineState& state, const Search& search)
        : device_(&device), state_(&state), search_(search), spare_(device), near_slots_(device, 0),
          pushes_(device, 0) {}

    [[nodiscard]] const uint32_t* near_slots() const { return near_slots_.data(); }
    [[nodiscard]] uint32_t near_walls() const { return near_walls_; }
    /// What the walls do to a particle, by the first entry of its row.
    [[nodiscard]] Rates* pushes() const { return pushes_.data(); }

    /// Leaves `control` zero. `frozen` is the table of kinds, or null if none is frozen.
    void build(const GridView& grid, const DeviceWalls& walls, uint32_t planes, const Kind* frozen,
               Array<Control>& control) {
        const EngineState& it = *state_;
        if (planes == 0 && it.lists.entries.size() > spare_.entries.size()) {
            std::swap(state_->lists.entries, spare_.entries); // With no history, one copy will do.
        }
        for (bool fits = false; !fits;) {
            lay_out(planes, walls.any_present());
            control.zero();
            device_->for_each("neighbours", it.size,
                              ListNeighbours{grid, search_, it.hot.cores.data(),
                                             it.cold.tags.data(), frozen, it.slot_now.data(),
                                             it.lists.view(), it.lists.layout.slots, spare_.view(),
                                             control.data()});
            device_->for_each("near walls", walls.any_present() ? it.size : 0,
                              ListWalls{walls.view(0), walls.features(), grid.space, search_,
                                        it.hot.cores.data(), it.cold.tags.data(), frozen,
                                        it.lists.rows.data(), it.lists.wall_view(),
                                        it.lists.layout.slots, spare_.rows.data(),
                                        spare_.wall_view(), near_slots_.data(), control.data()});
            fits = learn(control.download().front());
        }
        control.zero();
        pushes_.reserve(spare_.wall_entries.size());
        std::swap(state_->lists, spare_);
    }

private:
    void lay_out(uint32_t planes, bool has_walls) {
        const uint32_t size = state_->size;
        const uint32_t lanes = device_->backend() == Backend::cuda ? 32 : 1;
        const uint64_t short_rows = uint64_t{(size + lanes - 1) / lanes} * lanes * width_;
        const uint64_t capacity =
            (short_rows + std::max<uint64_t>(long_room_, short_rows / 16) + 1024) / 32 * 32;
        if (capacity >= no_slot) {
            throw RunError(
                "the particles have over four billion neighbours in all; do they overlap?");
        }
        spare_.layout = {size,  static_cast<uint32_t>(capacity),  planes, width_,
                         lanes, static_cast<uint32_t>(short_rows)};
        spare_.rows.reserve(size);
        spare_.entries.reserve(capacity);
        spare_.history.reserve(capacity * planes);
        if (has_walls) {
            spare_.wall_rows.reserve(size);
            spare_.wall_entries.reserve(wall_room_);
            near_slots_.reserve(size);
        }
    }

    /// Returns whether all fitted.
    bool learn(const Control& used) {
        const ListArrays::Layout& layout = spare_.layout;
        const uint64_t long_room = uint64_t{used.long_room} * Control::long_unit;
        const bool fits = layout.long_rows + long_room <= layout.capacity &&
                          used.wall_entries <= spare_.wall_entries.size();
        // A few rows that are far longer than the rest are no reason to widen all.
        const uint32_t typical = used.long_entries / std::max(used.long_rows, 1U);
        if (used.long_rows > layout.slots / 4 ||
            (used.long_rows > layout.slots / 48 && typical < 2 * width_ + 8)) {
            width_ = std::max(width_ + 1, typical);
            long_room_ = 0;
        } else {
            long_room_ = std::max(long_room_, long_room + long_room / 4);
        }
        if (used.wall_entries > wall_room_) {
            wall_room_ = used.wall_entries + used.wall_entries / 4;
        }
        near_walls_ = used.near_walls;
        spare_.layout.wall_entries = used.wall_entries;
        return fits;
    }

    DeviceType* device_;
    EngineState* state_;
    Search search_;
    ListArrays spare_;
    Array<uint32_t> near_slots_;
    Array<Rates> pushes_;
    uint32_t near_walls_ = 0;
    uint32_t width_ = 6;
    uint64_t long_room_ = 0;
    uint32_t wall_room_ = 1024;
};

} // namespace tumble
