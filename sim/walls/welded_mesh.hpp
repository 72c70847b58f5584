// Triangles whose equal corners share a vertex, and the removal of detail that is too fine to
// matter.
#pragma once

#include "sim/portable.hpp"

#include <array>
#include <span>
#include <vector>

namespace tumble {

struct WeldedMesh {
    std::vector<glm::dvec3> vertices;
    std::vector<uint32_t> indices; ///< Three for each triangle.

    explicit WeldedMesh(std::span<const glm::dvec3> corners);

    /// Each side of each triangle, as its two vertices in order and then the triangle; sorted.
    [[nodiscard]] std::vector<std::array<uint32_t, 3>> sorted_edges() const;
    [[nodiscard]] bool is_closed() const;

    /// Shrinks edges that are shorter than `longest` to one of their ends, as far as that keeps
    /// each triangle's plane within `tolerance` of where it was.
    void collapse_edges(double longest, double tolerance);
};

} // namespace tumble
