#include "sim/engine/levels.hpp"

namespace tumble {

std::vector<Level> make_levels(const Coordinates& coordinates, const Search& search,
                               std::span<const Kind> kinds, uint32_t particles,
                               uint32_t table_size) {
    constexpr double widest_band = 2.5;
    constexpr double most_bands = 6;
    const auto [smallest, largest] =
        kinds.empty() ? std::ranges::min_max_result<Kind>{{search.margin, 1}, {search.margin, 1}}
                      : std::ranges::minmax(kinds, {}, &Kind::radius);
    const double ratio = largest.radius / smallest.radius;
    const int bands = static_cast<int>(
        std::clamp(std::ceil(std::log(ratio) / std::log(widest_band)), 1.0, most_bands));
    std::vector<float> tops(bands);
    for (const Kind& kind : kinds.empty() ? std::span(&largest, 1) : kinds) {
        const double share =
            ratio > 1 ? std::log(kind.radius / smallest.radius) / std::log(ratio) : 0;
        float& top = tops[std::min(static_cast<int>(share * bands), bands - 1)];
        top = std::max(top, kind.radius);
    }
    std::erase(tops, 0.0F);

    std::vector<Level> levels;
    uint32_t keys = 0;
    for (const float top : tops) {
        const double reach =
            (2.0 * search.pair_reach * top + search.margin) / search.cells_per_reach;
        const HashGrid grid = HashGrid::tiling(coordinates, reach, particles, table_size);
        const glm::uvec3 cells = grid.scale >> (subcell_bits + 1);
        const bool in_storage_order = grid.stride_y >= cells.x &&
                                      grid.stride_z >= uint64_t{grid.stride_y} * cells.y &&
                                      uint64_t{grid.stride_z} * cells.z <= grid.mask + 1;
        levels.push_back({grid, cells, keys, top, !in_storage_order});
        keys += grid.key_limit;
    }
    return levels;
}

} // namespace tumble
