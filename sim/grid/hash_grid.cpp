#include "sim/grid/hash_grid.hpp"

#include <algorithm>

namespace tumble {
namespace {

constexpr uint32_t smallest_table = 32;
constexpr uint32_t widest_layer = 1U << 17U; ///< Cells; their spheres take some 8 MB.

/// Whether the nine three-key ranges of every query are disjoint.
bool rows_stay_apart(const HashGrid& grid) {
    for (int dz = -2; dz <= 2; ++dz) {
        for (int dy = -2; dy <= 2; ++dy) {
            const uint32_t within = dy * grid.stride_y + dz * grid.stride_z;
            const uint32_t across = within + glm::sign(dy) * grid.stride_strip;
            if ((dy != 0 || dz != 0) && std::min(within & grid.mask, across & grid.mask) < 3) {
                return false;
            }
        }
    }
    return true;
}

/// Strips that wrapped round the table could lay the floor of one on that of another.
bool strips_pay(glm::uvec3 cells, uint32_t table_size) {
    const uint64_t rows = uint64_t{((cells.y - 1) >> strip_bits) + 1} << strip_bits;
    return uint64_t{cells.x} * cells.y > widest_layer && cells.x * rows * cells.z <= table_size;
}

HashGrid with_scale(glm::uvec3 scale, uint32_t particles, uint32_t table_size, bool in_strips) {
    HashGrid grid{};
    grid.scale = scale;
    const glm::uvec3 cells = (grid.subcell(glm::ivec3(half_span)) >> subcell_bits) + 1U;
    const glm::uvec3 padded = glm::max(cells, 3U);
    const uint64_t volume = uint64_t{padded.x} * padded.y * padded.z;

    if (table_size == 0) {
        const uint64_t wanted = std::min(uint64_t{2} * particles, volume);
        table_size = std::max(static_cast<uint32_t>(std::bit_ceil(wanted)), smallest_table);
    }
    grid.mask = table_size - 1;
    grid.key_limit = table_size + cells.x + 2;

    // Rows in storage order keep neighbours close in memory. Where the domain is far larger than
    // the table, that would stack a column of particles onto few keys; multiples of the plastic
    // number's inverse powers spread any block of rows evenly instead.
    glm::uvec2 strides{padded.x, padded.x * padded.y};
    if (volume > uint64_t{4} * table_size) {
        strides = glm::dvec2(0.7548776662466927, 0.5698402909980532) * double(table_size);
    } else if (in_strips && strips_pay(padded, table_size)) {
        strides.y = padded.x << strip_bits;
        grid.stride_strip = strides.y * (padded.z - 1);
    }
    // The smallest table admits (3, 9), and this search tries all of its pairs.
    for (uint32_t attempt = 0;; ++attempt) {
        grid.stride_y = strides.x + attempt % smallest_table;
        grid.stride_z = strides.y + attempt / smallest_table;
        if (rows_stay_apart(grid)) {
            return grid;
        }
    }
}

/// Contact is decided in float, so a cell is a little wider than the reach.
glm::dvec3 cells_across(const Coordinates& coordinates, double reach) {
    return coordinates.extent() / (reach * (1 + 1e-5));
}

} // namespace

HashGrid HashGrid::make(const Coordinates& coordinates, double reach, uint32_t particles,
                        uint32_t table_size) {
    return with_scale(
        glm::max(glm::floor(cells_across(coordinates, reach) * double{2U << subcell_bits}), 1.0),
        particles, table_size, true);
}

HashGrid HashGrid::tiling(const Coordinates& coordinates, double reach, uint32_t particles,
                          uint32_t table_size) {
    const glm::uvec3 cells =
        glm::clamp(cells_across(coordinates, reach), 1.0, double{max_cells_per_axis});
    return with_scale(cells << (subcell_bits + 1), particles, table_size, false);
}

} // namespace tumble
