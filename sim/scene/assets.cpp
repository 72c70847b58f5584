#include "sim/scene/assets.hpp"

namespace tumble {

Bounds bounds_of(const Asset& asset) {
    Bounds bounds;
    if (const auto* table = std::get_if<PointTable>(&asset)) {
        for (size_t row = 0; row < table->size(); ++row) {
            bounds.add(table->vector_at(Column::x, row));
        }
    } else {
        for (const glm::vec3 corner : std::get<Mesh>(asset).corners) {
            bounds.add(corner);
        }
    }
    return bounds;
}

glm::dmat3 rotation_matrix(glm::dvec3 degrees) {
    glm::dmat3 total(1);
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec2 turn(std::cos(glm::radians(degrees[axis])),
                        std::sin(glm::radians(degrees[axis])));
        if (std::fmod(degrees[axis], 90) == 0) {
            turn = glm::round(turn);
        }
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        glm::dmat3 about(1);
        about[u][u] = about[v][v] = turn.x;
        about[u][v] = turn.y;
        about[v][u] = -turn.y;
        total = about * total;
    }
    return total;
}

} // namespace tumble
