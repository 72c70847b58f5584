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
        const Core own = read_only(cores + slot);
        for (uint32_t number = 0; number < level_count; ++number) {
            const Level level = levels[number];
            const float reach = factor * (own.radius + level.largest) + margin;
            const Span x = span(level, 0, own.point.x, reach);
            const Span y = span(level, 1, own.point.y, reach);
            const Span z = span(level, 2, own.point.z, reach);
            const int32_t before_face = glm::min(x.count, level.cells.x - x.first);
            for (int32_t k = 0; k < z.count; ++k) {
                for (int32_t j = 0; j < y.count; ++j) {
                    const glm::ivec3 row(0, y.at(j, level.cells.y), z.at(k, level.cells.z));
                    const uint32_t* const start = starts + level.key_of(row);
                    const auto scan = [&](int32_t from, int32_t to) {
                        for (uint32_t other = read_only(start + from), end = read_only(start + to);
                             other < end; ++other) {
                            const Core core = read_only(cores + other);
                            const glm::vec3 offset = space.offset(core.point, own.point);
                            const float limit = factor * (own.radius + core.radius) + margin;
                            // Other rows share these keys, and are visited in their own turn.
                            if (glm::dot(offset, offset) < limit * limit && other != slot &&
                                is_in(level, row, core.point)) {
                                visit(other);
                            }
                        }
                    };
                    scan(x.first, x.first + before_face);
                    if (before_face < x.count) {
                        scan(0, x.count - before_face);
                    }
                }
            }
        }
    }

private:
    /// Cells along one axis, which go on from 0 after a periodic face. None comes twice.
    struct Span {
        int32_t first;
        int32_t count;
        [[nodiscard]] TUMBLE_PORTABLE int32_t at(int32_t step, int32_t cells) const {
            return first + step < cells ? first + step : first + step - cells;
        }
    };

    static TUMBLE_PORTABLE bool is_in(const Level& level, glm::ivec3 row, glm::ivec3 point) {
        const glm::ivec3 cell = level.cell_of(point);
        return cell.y == row.y && cell.z == row.z;
    }

    [[nodiscard]] TUMBLE_PORTABLE Span span(const Level& level, int axis, int32_t point,
                                            float reach) const {
        const int32_t cells = level.cells[axis];
        const auto steps = static_cast<int64_t>(
            fminf(reach * space.steps_per_metre[axis] * 1.00001F + 1, 0x1p31F));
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
