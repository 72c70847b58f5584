#include "sim/engine/state.hpp"

namespace tumble {
namespace {

/// Each slot's contacts as one long row. They must be in the order of their slots.
std::vector<Row> rows_of(const std::vector<SavedContact>& contacts, uint32_t slots) {
    std::vector<Row> rows(slots);
    for (uint32_t i = 0; i < contacts.size(); ++i) {
        Row& row = rows.at(contacts[i].own);
        row = {row.length == 0 ? i : row.first, row.length + 1};
    }
    return rows;
}

} // namespace

void EngineState::append(const Particles& particles, std::span<const Kind> kinds, bool is_listed) {
    const uint32_t count = particles.size();
    const auto kind = [&](size_t i) -> const Kind& { return kinds[particles.places[i].kind]; };
    const auto extra = [&](size_t i) {
        return extras_are != Extras::none ? particles.extras.at(i) : glm::vec4(0);
    };
    hot.cores.generate(size, count,
                       [&](size_t i) { return Core{particles.places[i].point, kind(i).radius}; });
    hot.flows.generate(size, count, [&](size_t i) {
        const float inverse_mass = kind(i).frozen != 0 ? 0 : kind(i).inverse_mass;
        return Flow{particles.motions[i].velocity,
                    extras_are == Extras::liquid ? extra(i).w : inverse_mass};
    });
    hot.turns.generate(size, count, [&](size_t i) { return Turn{extra(i), kind(i).material}; });
    cold.tags.generate(size, count, [&](size_t i) {
        return Tag{particles.motions[i].id, particles.places[i].kind,
                   is_listed ? static_cast<uint32_t>(i) : no_slot};
    });
    cold.rates.generate(size, count, [&](size_t i) {
        return i < particles.rates.size() ? particles.rates[i] : Rates{};
    });
    size += count;
}

void EngineState::upload(const Particles& particles) {
    upload_contacts(particles);
    append(particles, particles.kinds, true);
}

void EngineState::upload_contacts(const Particles& particles) {
    if (particles.contacts.empty() && particles.wall_contacts.empty()) {
        return;
    }
    const auto count = static_cast<uint32_t>(particles.contacts.size());
    lists.layout = {.slots = particles.size(),
                    .capacity = count,
                    .planes = 6,
                    .wall_entries = static_cast<uint32_t>(particles.wall_contacts.size())};
    std::vector<uint32_t> entries(count);
    std::vector<float> history(size_t{6} * count);
    const ListView list{nullptr, nullptr, history.data(), count, 6, 0, 1, 0};
    for (uint32_t i = 0; i < count; ++i) {
        entries[i] = particles.contacts[i].other | ListView::touching;
        list.remember(i, 0, particles.contacts[i].history.sliding);
        list.remember(i, 1, particles.contacts[i].history.rolling);
    }
    std::vector<Row> rows = rows_of(particles.contacts, particles.size());
    std::vector<WallEntry> wall_entries;
    for (const SavedContact& contact : particles.wall_contacts) {
        wall_entries.push_back(
            {contact.other, WallEntry::touching, contact.history, glm::vec3(0), 0});
        rows[contact.own].length |= Row::near_wall;
    }
    lists.rows.write(0, rows);
    lists.entries.write(0, entries);
    lists.history.write(0, history);
    lists.wall_rows.write(0, rows_of(particles.wall_contacts, particles.size()));
    lists.wall_entries.write(0, wall_entries);
    slot_now.generate(0, particles.size(), [](size_t i) { return static_cast<uint32_t>(i); });
}

void EngineState::copy_from(const EngineState& other) {
    extras_are = other.extras_are;
    size = other.size;
    hot.cores.assign(other.hot.cores, size);
    hot.flows.assign(other.hot.flows, size);
    hot.turns.assign(other.hot.turns, size);
    cold.tags.assign(other.cold.tags, size);
    cold.rates.assign(other.cold.rates, size);
    // Lists with no history are made anew from the particles alone.
    lists.layout = other.lists.layout.planes > 0 ? other.lists.layout : ListArrays::Layout{};
    const ListArrays::Layout& layout = lists.layout;
    slot_now.assign(other.slot_now, layout.slots);
    lists.rows.assign(other.lists.rows, layout.slots);
    lists.entries.assign(other.lists.entries, layout.capacity);
    lists.history.assign(other.lists.history, size_t{layout.planes} * layout.capacity);
    lists.wall_rows.assign(other.lists.wall_rows, layout.wall_entries > 0 ? layout.slots : 0);
    lists.wall_entries.assign(other.lists.wall_entries, layout.wall_entries);
}

uint64_t EngineState::bytes() const {
    return hot.cores.bytes() + hot.flows.bytes() + hot.turns.bytes() + cold.tags.bytes() +
           cold.rates.bytes() + slot_now.bytes() + lists.rows.bytes() + lists.entries.bytes() +
           lists.history.bytes() + lists.wall_rows.bytes() + lists.wall_entries.bytes();
}

Particles EngineState::download() const {
    const std::vector<Core> cores = hot.cores.download(size);
    const std::vector<Flow> flows = hot.flows.download(size);
    const std::vector<Turn> turns = hot.turns.download(size);
    const std::vector<Tag> tags = cold.tags.download(size);
    Particles particles;
    particles.extras_are = extras_are;
    particles.places.reserve(size);
    particles.motions.reserve(size);
    particles.extras.reserve(particles.has_extras() ? size : 0);
    for (uint32_t slot = 0; slot < size; ++slot) {
        particles.places.push_back({cores[slot].point, tags[slot].kind});
        particles.motions.push_back({flows[slot].velocity, tags[slot].id});
        if (particles.has_extras()) {
            particles.extras.push_back(extra_of(flows[slot], turns[slot], extras_are));
        }
    }
    if (particles.has_extras()) {
        particles.rates = cold.rates.download(size);
    }
    if (lists.layout.planes > 0) {
        download_contacts(tags, particles);
    }
    return particles;
}

void EngineState::download_contacts(std::span<const Tag> tags, Particles& particles) const {
    const ListArrays::Layout& layout = lists.layout;
    const std::vector<uint32_t> now = slot_now.download(layout.slots);
    const std::vector<Row> rows = lists.rows.download(layout.slots);
    const std::vector<uint32_t> entries = lists.entries.download(layout.capacity);
    const std::vector<Row> wall_rows =
        lists.wall_rows.download(layout.wall_entries > 0 ? layout.slots : 0);
    const std::vector<WallEntry> wall_entries = lists.wall_entries.download(layout.wall_entries);
    std::vector<float> history = lists.history.download(size_t{layout.planes} * layout.capacity);
    ListView list = lists.view();
    list.history = history.data();
    for (uint32_t slot = 0; slot < size; ++slot) {
        const uint32_t listed = tags[slot].listed_as;
        const Row row = listed < layout.slots ? rows[listed] : Row{};
        for (uint32_t k = 0, at = row.first; k < row.count(); ++k, at += list.stride(row)) {
            const uint32_t other = now[entries[at] & ~ListView::touching];
            if ((entries[at] & ListView::touching) != 0 && other != no_slot) {
                particles.contacts.push_back(
                    {slot,
                     other,
                     {list.recall(at, 0), layout.planes > 3 ? list.recall(at, 1) : glm::vec3(0)}});
            }
        }
        const Row near = (row.length & Row::near_wall) != 0 ? wall_rows[listed] : Row{};
        for (const WallEntry& entry : std::span(wall_entries).subspan(near.first, near.length)) {
            if ((entry.flags & WallEntry::touching) != 0) {
                particles.wall_contacts.push_back({slot, entry.feature, entry.history});
            }
        }
    }
}

} // namespace tumble
