// The engine's particles and neighbour lists, as kernels see them.
#pragma once

#include "sim/solver.hpp"

namespace tumble {

constexpr uint32_t no_slot = ~0U;

// The three words of a particle that its neighbours read in every step.
struct alignas(16) Core {
    glm::ivec3 point; ///< It is wrapped into a periodic domain only when the particles are sorted.
    float radius;
};

struct alignas(16) Flow {
    glm::vec3 velocity;
    float inverse_mass; ///< Zero if it is frozen. A liquid keeps its strain here.
};

struct alignas(16) Turn {
    glm::vec3 spin;
    /// The length of its path since the lists were built, as a float whose five lowest bits are the
    /// material.
    uint32_t word;

    [[nodiscard]] TUMBLE_PORTABLE uint32_t material() const { return word & 31U; }
    [[nodiscard]] TUMBLE_PORTABLE float travelled() const {
        return std::bit_cast<float>(word & ~31U);
    }
    /// Rounds up.
    TUMBLE_PORTABLE void travel(float distance) {
        word = ((std::bit_cast<uint32_t>(travelled() + distance) + 31U) & ~31U) | material();
    }
};

TUMBLE_PORTABLE glm::vec4 extra_of(const Flow& flow, const Turn& turn, Extras extras) {
    return {turn.spin, extras == Extras::liquid ? flow.inverse_mass : 0};
}

struct Mover {
    Core core;
    Flow flow;
    Turn turn;
};

struct HotView {
    Core* cores;
    Flow* flows;
    Turn* turns;

    [[nodiscard]] TUMBLE_PORTABLE Mover load(uint32_t slot) const {
        return {read_only(cores + slot), read_only(flows + slot), read_only(turns + slot)};
    }
    TUMBLE_PORTABLE void store(uint32_t slot, const Mover& it) const {
        cores[slot] = it.core;
        flows[slot] = it.flow;
        turns[slot] = it.turn;
    }
};

struct Tag {
    static constexpr uint32_t removed = ~0U;
    uint32_t id;
    uint32_t kind;      ///< Or `removed`.
    uint32_t listed_as; ///< Its slot when the lists were built, or `no_slot` if it is newer.
};

/// Fixed point to metres, across periodic faces.
struct Space {
    Coordinates coordinates;
    glm::uvec3 fold;       ///< 2 on a periodic axis, which makes a period overflow 32 bits; else 1.
    glm::vec3 folded_unit; ///< m
    glm::vec3 steps_per_metre;

    explicit Space(const Domain& domain)
        : coordinates(Coordinates::spanning(domain.min, domain.max)),
          fold(glm::uvec3(domain.is_periodic(0), domain.is_periodic(1), domain.is_periodic(2)) +
               1U),
          folded_unit(coordinates.unit / glm::dvec3(fold)),
          steps_per_metre(1.0 / coordinates.unit) {}

    /// The shortest way to the first point from the second.
    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 offset(glm::ivec3 to, glm::ivec3 from) const {
        return glm::vec3(glm::ivec3(glm::uvec3(to) * fold - glm::uvec3(from) * fold)) * folded_unit;
    }
    [[nodiscard]] TUMBLE_PORTABLE bool overlap(const Core& a, const Core& b) const {
        const float radii = a.radius + b.radius;
#ifdef TUMBLE_SSE2
        using Quad = uint32_t __attribute__((vector_size(16)));
        const Quad apart = std::bit_cast<Quad>(a) - std::bit_cast<Quad>(b);
        const Quad folded = apart + (apart & Quad{1 - fold.x, 1 - fold.y, 1 - fold.z, 0});
        __m128 squares = _mm_cvtepi32_ps(std::bit_cast<__m128i>(folded)) *
                         _mm_setr_ps(folded_unit.x, folded_unit.y, folded_unit.z, 0);
        squares *= squares;
        return squares[0] + squares[1] + squares[2] < radii * radii;
#else
        const glm::vec3 apart = offset(a.point, b.point);
        return glm::dot(apart, apart) < radii * radii;
#endif
    }
    [[nodiscard]] TUMBLE_PORTABLE glm::ivec3 wrapped(glm::ivec3 point) const {
        return glm::ivec3(glm::uvec3(point) * fold) >> glm::ivec3(fold - 1U);
    }
    /// For walls, which end at a periodic face: a point that is just beyond it stays on it.
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec3 metres_for_walls(glm::ivec3 point) const {
        const glm::ivec3 held = glm::clamp(point, -half_span, half_span);
        return coordinates.to_metres(point + (held - point) * glm::ivec3(fold - 1U));
    }
};

/// A stretch of a list's entries.
struct alignas(8) Row {
    static constexpr uint32_t near_wall = 1U << 31U; ///< In `length`, of a row of neighbours.
    uint32_t first;
    uint32_t length;
    [[nodiscard]] TUMBLE_PORTABLE uint32_t count() const { return length & ~near_wall; }
};

/// Each particle's neighbours, with what their contacts remember.
///
/// Rows of up to `width` entries are interleaved in groups of `lanes`, so that a warp reads them
/// together. A longer row lies in one piece beyond those. Where a row lies never changes a result.
struct ListView {
    static constexpr uint32_t touching = 1U << 31U; ///< In an entry, beside the neighbour's slot.
    Row* rows;
    uint32_t* entries;
    float* history; ///< `planes` arrays of `capacity`, valid for entries that are touching.
    uint32_t capacity;
    uint32_t planes;
    uint32_t width;
    uint32_t lanes;
    uint32_t long_rows; ///< Where they start.

    [[nodiscard]] TUMBLE_PORTABLE uint32_t stride(const Row& row) const {
        return row.first < long_rows ? lanes : 1;
    }

    /// Calls `visit(fetch(entry))` in the row's order. A thread then waits for memory once for
    /// every four: their loads go out together, and the next four's entries are already on their
    /// way.
    template <class Fetch, class Visit>
    TUMBLE_PORTABLE void visit_in_batches(const Row& row, const Fetch& fetch,
                                          const Visit& visit) const {
        constexpr uint32_t batch = 4;
        const uint32_t step = stride(row);
        const uint32_t* at = entries + row.first;
        uint32_t left = row.count();
        std::array<uint32_t, batch> next{};
        const auto look_ahead = [&] {
            TUMBLE_UNROLL
            for (uint32_t k = 0; k < batch; ++k, at += step) {
                next[k] = k < left ? read_once(at) : 0;
            }
        };
        for (look_ahead(); left >= batch;) {
            const std::array fetched{fetch(next[0]), fetch(next[1]), fetch(next[2]),
                                     fetch(next[3])};
            left -= batch;
            look_ahead();
            TUMBLE_UNROLL
            for (const auto& it : fetched) {
                visit(it);
            }
        }
        for (; left > 0; --left, next = {next[1], next[2]}) {
            visit(fetch(next[0]));
        }
    }

    /// `vector` is 0 for sliding and 1 for rolling.
    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 recall(uint32_t at, uint32_t vector) const {
        const float* first = history + size_t{3} * vector * capacity + at;
        return {first[0], first[capacity], first[size_t{2} * capacity]};
    }
    TUMBLE_PORTABLE void remember(uint32_t at, uint32_t vector, glm::vec3 value) const {
        float* first = history + size_t{3} * vector * capacity + at;
        first[0] = value.x;
        first[capacity] = value.y;
        first[size_t{2} * capacity] = value.z;
    }
};

/// A piece of a wall that is near a particle.
struct alignas(16) WallEntry {
    enum Flag : uint32_t { touching = 1, on_edge = 2, candidate = 4, chosen = 8, merged = 16 };
    uint32_t feature;
    uint32_t flags;
    History history;
    glm::vec3 normal; ///< From the wall to the particle, at the latest step.
    /// m from the wall to the particle's surface; negative where they overlap. With no flags: how
    /// far the two can travel in all, since the lists were built, before they may touch.
    float gap;
};

struct WallListView {
    Row* rows; ///< By slot; valid where the row of neighbours says `near_wall`.
    WallEntry* entries;
    uint32_t capacity;
};

/// What kernels tell the host. It is all zero at first.
struct Control {
    uint32_t halt; ///< One more than the pass after which the lists may miss a contact.
    Fault::Cause fault;
    uint32_t left;
    uint32_t sunk;
    uint32_t long_rows;
    uint32_t long_entries;
    uint32_t long_room; ///< What those rows asked for, in units of `long_unit` entries.
    uint32_t near_walls;
    uint32_t wall_entries;

    static constexpr uint32_t long_unit = 8;
};

} // namespace tumble
