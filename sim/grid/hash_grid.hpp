// The spatial hash: which key a position has, and which keys its neighbours can have.
#pragma once

#include "sim/particles.hpp"

namespace tumble {

/// Cells are cut into 2^6 parts per axis, for a cheap first test of distance.
constexpr uint32_t subcell_bits = 6;
constexpr int strip_bits = 6; ///< A strip is 2^6 rows wide, and as high as the domain.
constexpr uint32_t max_cells_per_axis = 1U << 16U;

/// Whole rows of cells are hashed, so a row's cells have adjacent keys and a query reads nine
/// ranges. The strides keep those nine apart even when the table wraps: no pair is seen twice.
struct HashGrid {
    glm::uvec3 scale; ///< Subcells per 2^32 fixed-point steps.
    uint32_t stride_y;
    uint32_t stride_z;
    /// Zero, unless three whole layers of cells would not stay in the cache. Then the keys run
    /// through one strip after another.
    uint32_t stride_strip;
    uint32_t mask;      ///< Rows start at 0 to `mask`, and may run past it.
    uint32_t key_limit; ///< Above every key, and every key's right-hand neighbour.

    /// Cells are at least `reach` wide. `table_size` is a power of two from 32 up; 0 picks one.
    static HashGrid make(const Coordinates& coordinates, double reach, uint32_t particles,
                         uint32_t table_size = 0);

    /// The same with a whole number of cells along each axis, as a periodic domain needs. A point
    /// must be below `half_span`.
    static HashGrid tiling(const Coordinates& coordinates, double reach, uint32_t particles,
                           uint32_t table_size = 0);

    [[nodiscard]] glm::dvec3 cell_size(const Coordinates& coordinates) const {
        return coordinates.unit * (0x1p32 * (1U << subcell_bits)) / glm::dvec3(scale);
    }

    [[nodiscard]] TUMBLE_PORTABLE glm::uvec3 subcell(glm::ivec3 point) const {
        const glm::uvec3 shifted = glm::uvec3(point) + uint32_t{half_span};
        return {multiply_high(shifted.x, scale.x), multiply_high(shifted.y, scale.y),
                multiply_high(shifted.z, scale.z)};
    }

    /// The key of the cell `dy` and `dz` cells away. Keys start at 1, so key - 1 always exists.
    [[nodiscard]] TUMBLE_PORTABLE uint32_t key(glm::uvec3 subcell, int dy = 0, int dz = 0) const {
        const glm::uvec3 cell = subcell >> subcell_bits;
        const int32_t y = static_cast<int32_t>(cell.y) + dy;
        const uint32_t row =
            y * stride_y + (y >> strip_bits) * stride_strip + (cell.z + dz) * stride_z;
        return (row & mask) + cell.x + 1;
    }

    /// The position modulo four cells, in a byte for each axis.
    [[nodiscard]] static TUMBLE_PORTABLE uint32_t sketch(glm::uvec3 subcell) {
        return (subcell.x & 255U) | (subcell.y & 255U) << 8U | (subcell.z & 255U) << 16U;
    }
};

} // namespace tumble
