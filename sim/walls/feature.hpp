// The pieces that every wall is made of, the point of each that is nearest to a particle, and the
// tree that finds the pieces near a point.
#pragma once

#include "sim/scene/region.hpp"

namespace tumble {

/// From a wall to a point. Doubles, because a stiff grain sinks in by a billionth of the wall's
/// size.
struct Nearest {
    glm::dvec3 normal;
    double distance; ///< Negative behind a plane. Every other piece has two sides.
    bool on_edge;
};

struct Feature {
    enum class Type : uint32_t { triangle, plane, sphere, lathe };

    Type type;
    uint32_t wall;
    /// A triangle's corners; a plane's point and normal; a sphere's centre and, in `b.x`, its
    /// radius; a lathe's start, its axis, and its length and radii.
    glm::dvec3 a;
    glm::dvec3 b;
    glm::dvec3 c;

    static Feature of(const Lathe& it) {
        return {Type::lathe, 0, it.from, it.axis, {it.length, it.from_radius, it.to_radius}};
    }
    [[nodiscard]] TUMBLE_PORTABLE Lathe lathe() const { return {a, b, c.x, c.y, c.z}; }

    [[nodiscard]] TUMBLE_PORTABLE Nearest nearest(glm::dvec3 point) const {
        switch (type) {
        case Type::plane:
            return {b, glm::dot(point - a, b), false};
        case Type::sphere: {
            const Nearest centre = along(point - a, false);
            const double height = centre.distance - b.x;
            return {height < 0 ? -centre.normal : centre.normal, fabs(height), false};
        }
        case Type::lathe:
            return nearest_on_lathe(point);
        default:
            return nearest_on_triangle(point);
        }
    }

private:
    static TUMBLE_PORTABLE Nearest along(glm::dvec3 offset, bool on_edge) {
        const double distance = glm::length(offset);
        return {distance > 0 ? offset * (1 / distance) : glm::dvec3(0, 0, 1), distance, on_edge};
    }

    static TUMBLE_PORTABLE glm::dvec3 from_edge(glm::dvec3 offset, glm::dvec3 edge) {
        return offset - edge * fmin(fmax(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0), 1.0);
    }

    [[nodiscard]] TUMBLE_PORTABLE Nearest nearest_on_triangle(glm::dvec3 point) const {
        const glm::dvec3 normal = glm::cross(b - a, c - a);
        glm::dvec3 best = normal * (glm::dot(point - a, normal) / glm::dot(normal, normal));
        bool on_edge = false;
        // The nearest point is on one of the edges that the point lies beyond, if there are any.
        const auto try_edge = [&](glm::dvec3 from, glm::dvec3 to) {
            if (glm::dot(glm::cross(to - from, point - from), normal) < 0) {
                const glm::dvec3 offset = from_edge(point - from, to - from);
                best = !on_edge || glm::dot(offset, offset) < glm::dot(best, best) ? offset : best;
                on_edge = true;
            }
        };
        try_edge(a, b);
        try_edge(b, c);
        try_edge(c, a);
        return along(best, on_edge);
    }

    [[nodiscard]] TUMBLE_PORTABLE Nearest nearest_on_lathe(glm::dvec3 point) const {
        const Lathe side = lathe();
        const glm::dvec2 flat = side.flattened(point);
        const double share = side.nearest_share(flat);
        const glm::dvec2 offset = flat - side.at(share);
        // On the axis, any direction away from it will do.
        const glm::dvec3 outward =
            flat.y > 1e-12 ? (point - a - flat.x * b) * (1 / flat.y) : perpendicular(b);
        return along(offset.x * b + offset.y * outward,
                     share == 1 || (share == 0 && side.from_radius > 0));
    }
};

/// The nodes of a tree lie in depth-first order, so a walk needs no stack.
struct alignas(16) TreeNode {
    static constexpr uint32_t branch = ~0U;

    glm::vec3 min;
    uint32_t feature; ///< Or `branch`.
    glm::vec3 max;
    uint32_t size; ///< This node and all below it.
};

/// Calls `visit(feature)` for each leaf whose node, and every node above it, passes `wanted`.
template <class Wanted, class Visit>
TUMBLE_PORTABLE void walk_tree(const TreeNode* root, const Wanted& wanted, const Visit& visit) {
    for (const TreeNode *at = root, *end = root + root->size; at != end;) {
        const TreeNode node = *at;
        const bool enters = wanted(node);
        if (enters && node.feature != TreeNode::branch) {
            visit(node.feature);
        }
        at += enters ? 1 : node.size;
    }
}

} // namespace tumble
