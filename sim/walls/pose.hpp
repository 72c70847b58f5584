// Where a wall is at a moment, and how it is moving.
#pragma once

#include "sim/portable.hpp"

namespace tumble {

struct Pose {
    glm::dmat3 turn{1};
    glm::dvec3 home{0};        ///< The pivot, among the wall's own pieces.
    glm::dvec3 pivot{0};       ///< Where that is now.
    double grown = 0;          ///< m that the surface stands out from its pieces.
    glm::vec3 velocity{0};     ///< Of the pivot.
    glm::vec3 acceleration{0}; ///< Likewise.
    glm::vec3 spin{0};
    glm::vec3 belt{0};
    uint32_t material = 0;
    bool present = true;
    bool gauged = false;

    [[nodiscard]] TUMBLE_PORTABLE glm::dvec3 to_own(glm::dvec3 point) const {
        return (point - pivot) * turn + home;
    }
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec3 to_world(glm::dvec3 own) const {
        return turn * (own - home) + pivot;
    }
};

} // namespace tumble
