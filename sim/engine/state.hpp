// The owner of everything that the engine's next frame follows from.
#pragma once

#include "sim/device/array.hpp"
#include "sim/engine/views.hpp"

namespace tumble {

/// All that moves with a particle when the particles are sorted.
struct SlotArrays {
    explicit SlotArrays(Device& device) : tags(device, 0), rates(device, 0) {}
    Array<Tag> tags;
    Array<Rates> rates;
};

struct HotArrays {
    explicit HotArrays(Device& device) : cores(device, 0), flows(device, 0), turns(device, 0) {}
    [[nodiscard]] HotView view() const { return {cores.data(), flows.data(), turns.data()}; }
    void reserve(size_t count) {
        cores.reserve(count);
        flows.reserve(count);
        turns.reserve(count);
    }
    Array<Core> cores;
    Array<Flow> flows;
    Array<Turn> turns;
};

struct ListArrays {
    explicit ListArrays(Device& device)
        : rows(device, 0), entries(device, 0), history(device, 0), wall_rows(device, 0),
          wall_entries(device, 0) {}

    struct Layout {
        uint32_t slots = 0; ///< That it was built for.
        uint32_t capacity = 0;
        uint32_t planes = 0;
        uint32_t width = 0;
        uint32_t lanes = 1;
        uint32_t long_rows = 0;
        uint32_t wall_entries = 0; ///< In use.
    };

    [[nodiscard]] ListView view() const {
        return {rows.data(),   entries.data(), history.data(), layout.capacity,
                layout.planes, layout.width,   layout.lanes,   layout.long_rows};
    }
    [[nodiscard]] WallListView wall_view() const {
        return {wall_rows.data(), wall_entries.data(), static_cast<uint32_t>(wall_entries.size())};
    }

    Layout layout;
    Array<Row> rows;
    Array<uint32_t> entries;
    Array<float> history;
    Array<Row> wall_rows;
    Array<WallEntry> wall_entries;
};

class EngineState final : public Snapshot {
public:
    EngineState(Device& device, Extras extras)
        : extras_are(extras), hot(device), cold(device), lists(device), slot_now(device, 0) {}

    /// Into an empty state, with what its steps remember.
    void upload(const Particles& particles);
    /// `kinds` stand in for theirs. With `is_listed`, the lists are by their slots.
    void append(const Particles& particles, std::span<const Kind> kinds, bool is_listed = false);
    /// The other must have been sorted since its lists were built.
    void copy_from(const EngineState& other);

    [[nodiscard]] uint64_t bytes() const override;
    /// It must have been sorted since its lists were built.
    [[nodiscard]] Particles download() const override;

    Extras extras_are;
    uint32_t size = 0;
    HotArrays hot;
    SlotArrays cold;
    ListArrays lists;
    Array<uint32_t> slot_now; ///< By slot when the lists were built; `no_slot` if it is gone.

private:
    void upload_contacts(const Particles& particles);
    void download_contacts(std::span<const Tag> tags, Particles& particles) const;
};

} // namespace tumble
