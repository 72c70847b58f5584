// Hash grids for a few bands of size, so that small particles need not search cells made for large
// ones. Each has its own range of keys.
#pragma once

#include "sim/engine/views.hpp"
#include "sim/models.hpp"

namespace tumble {

struct Level {
    HashGrid grid;
    glm::ivec3 cells;
    uint32_t first_key;
    float largest; ///< It holds the radii up to this that no earlier level does.
    bool rows_share_keys;

    [[nodiscard]] TUMBLE_PORTABLE glm::ivec3 cell_of(glm::ivec3 point) const {
        return grid.subcell(glm::clamp(point, -half_span, half_span - 1)) >> subcell_bits;
    }
    [[nodiscard]] TUMBLE_PORTABLE uint32_t key_of(glm::ivec3 cell) const {
        return first_key + grid.key(glm::uvec3(cell) << subcell_bits);
    }
};

/// From the finest up.
std::vector<Level> make_levels(const Coordinates& coordinates, const Search& search,
                               std::span<const Kind> kinds, uint32_t particles,
                               uint32_t table_size);

struct GridView {
    const Level* levels;
    uint32_t level_count;
    const uint32_t* starts;
    Space space;

    /// `point` must be wrapped.
    [[nodiscard]] TUMBLE_PORTABLE uint32_t key(glm::ivec3 point, float radius) const {
        const Level* level = levels;
        while (level + 1 != levels + level_count && radius > level->largest) {
            ++level;
        }
        return level->key_of(level->cell_of(point));
    }

    /// Calls `visit(other_slot)` once for each particle whose centre is nearer to this one's than
    /// `factor` times their radii and `margin`, in an order that only the state decides.
    template <class Visit>
    TUMBLE_PORTABLE void search(const Core* cores, uint32_t slot, float factor, float margin,
                                Visit& visit) const {
        const Query query{cores, read_only(cores + slot), slot, factor, margin};
        std::array<Hits, 48> room; // NOLINT(*-member-init): it is written before it is read.
        Harvest harvest(room);
        for (uint32_t number = 0; number < level_count; ++number) {
            const Level level = levels[number];
            const float reach = factor * (query.own.radius + level.largest) + margin;
            const Span x = span(level, 0, query.own.point.x, reach);
            const Span y = span(level, 1, query.own.point.y, reach);
            const Span z = span(level, 2, query.own.point.z, reach);
            const int32_t before_face = glm::min(x.count, level.cells.x - x.first);
            for (int32_t k = 0; k < z.count; ++k) {
                for (int32_t j = 0; j < y.count; ++j) {
                    const glm::ivec3 row(0, y.at(j, level.cells.y), z.at(k, level.cells.z));
                    const uint32_t* const start = starts + level.key_of(row);
                    // The cells before a periodic face, and then any from 0 on.
                    for (int32_t from = x.first, to = x.first + before_face; from < to;
                         to = from == 0 ? 0 : x.count - before_face, from = 0) {
                        const uint32_t end = read_only(start + to);
                        for (uint32_t first = read_only(start + from); first < end; first += 32) {
                            harvest.add(hits(query, level, row, first, end), visit);
                        }
                    }
                }
            }
        }
        harvest.hand_over(visit);
    }

private:
    struct Query {
        const Core* cores;
        Core own;
        uint32_t slot;
        float factor;
        float margin;
    };

    /// Up to 32 slots from `first` on, with a bit for each that is a neighbour.
    struct alignas(8) Hits {
        uint32_t first;
        uint32_t bits;
    };

    /// Holds hits back, so that the threads of a warp all visit their nth neighbour together.
    class Harvest {
    public:
        /// The room is apart from the count, which can then stay in a register.
        TUMBLE_PORTABLE explicit Harvest(std::array<Hits, 48>& room) : held_(room) {}

        template <class Visit> TUMBLE_PORTABLE void add(Hits hits, Visit& visit) {
            held_[count_] = hits;
            count_ += hits.bits != 0 ? 1 : 0;
            if (count_ == held_.size()) {
                hand_over(visit);
            }
        }

        template <class Visit> TUMBLE_PORTABLE void hand_over(Visit& visit) {
            Hits hits{0, 0};
            for (uint32_t next = 0; hits.bits != 0 || next < count_; hits.bits &= hits.bits - 1) {
                if (hits.bits == 0) {
                    hits = held_[next++];
                }
                visit(hits.first + lowest_set_bit(hits.bits));
            }
            count_ = 0;
        }

    private:
        std::array<Hits, 48>& held_;
        uint32_t count_ = 0;
    };

    [[nodiscard]] TUMBLE_PORTABLE Hits hits(const Query& query, const Level& level, glm::ivec3 row,
                                            uint32_t first, uint32_t end) const {
        const float own_reach = query.factor * query.own.radius + query.margin;
        const Core* const cores = query.cores + first;
        uint32_t bits = 0;
        TUMBLE_UNROLL_BY_FOUR
        for (auto i = static_cast<int32_t>(glm::min(end - first, 32U)) - 1; i >= 0; --i) {
            const Core core = read_only(cores + i);
            const glm::vec3 offset = space.offset(core.point, query.own.point);
            const float limit = query.factor * core.radius + own_reach;
            const float excess = glm::dot(offset, offset) - limit * limit;
            bits = bits << 1U | std::bit_cast<uint32_t>(excess) >> 31U;
        }
        bits &= query.slot - first < 32 ? ~(1U << (query.slot - first)) : ~0U;
        // Other rows with the same keys are visited in their own turn.
        for (uint32_t left = level.rows_share_keys ? bits : 0; left != 0; left &= left - 1) {
            const uint32_t i = lowest_set_bit(left);
            const glm::ivec3 cell = level.cell_of(read_only(cores + i).point);
            bits ^= cell.y == row.y && cell.z == row.z ? 0 : 1U << i;
        }
        return {first, bits};
    }

    /// Cells along one axis, which go on from 0 after a periodic face. None comes twice.
    struct Span {
        int32_t first;
        int32_t count;
        [[nodiscard]] TUMBLE_PORTABLE int32_t at(int32_t step, int32_t cells) const {
            return first + step < cells ? first + step : first + step - cells;
        }
    };

    [[nodiscard]] TUMBLE_PORTABLE Span span(const Level& level, int axis, int32_t point,
                                            float reach) const {
        const int32_t cells = level.cells[axis];
        const auto steps = static_cast<int64_t>(
            smaller(reach * space.steps_per_metre[axis] * 1.00001F + 1, 0x1p31F));
        const auto low = static_cast<int32_t>((int64_t{half_span} + point - steps) * cells >> 31U);
        const auto high = static_cast<int32_t>((int64_t{half_span} + point + steps) * cells >> 31U);
        if (space.fold[axis] == 1) {
            const int32_t first = glm::clamp(low, 0, cells - 1);
            return {first, glm::clamp(high, 0, cells - 1) - first + 1};
        }
        return high - low + 1 >= cells ? Span{0, cells}
                                       : Span{low < 0 ? low + cells : low, high - low + 1};
    }
};

} // namespace tumble
