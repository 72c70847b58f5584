#include "app/frame/wall_meshes.hpp"

#include "sim/walls/welded_mesh.hpp"

#include <numeric>

namespace tumble {
namespace {

constexpr int segments = 72;
constexpr float smooth_cosine = 0.85F; ///< Triangles that meet within 32° shade as one surface.

class Tessellator {
public:
    explicit Tessellator(glm::dvec3 origin) : origin_(origin) {}

    void add(const Feature& it, const Region& region) {
        switch (it.type) {
        case Feature::Type::triangle:
            corners.insert(corners.end(), {it.a - origin_, it.b - origin_, it.c - origin_});
            break;
        case Feature::Type::plane:
            add_band(it.a, it.b, {0, 0},
                     {0, 2 * glm::distance(region.min, region.max) +
                             glm::distance(it.a, region.middle())});
            break;
        case Feature::Type::lathe:
            add_band(it.a, it.b, it.lathe().at(0), it.lathe().at(1));
            break;
        case Feature::Type::sphere:
            for (int ring = 0; ring < segments / 2; ++ring) {
                add_band(it.a, {0, 0, 1}, it.b.x * on_circle(ring), it.b.x * on_circle(ring + 1));
            }
        }
    }

    std::vector<glm::vec3> corners;

private:
    static glm::dvec2 on_circle(int step) {
        const double angle = 2 * std::numbers::pi * (step % segments) / segments;
        return {std::cos(angle), 2 * step == segments ? 0 : std::sin(angle)};
    }

    /// Between two rings, each a height along the axis and a radius.
    void add_band(glm::dvec3 start, glm::dvec3 axis, glm::dvec2 from, glm::dvec2 to) {
        const glm::dvec3 u = perpendicular(axis);
        const auto at = [&](glm::dvec2 ring, int step) {
            return glm::vec3(start + ring.x * axis - origin_ +
                             glm::dmat2x3(u, glm::cross(axis, u)) * (ring.y * on_circle(step)));
        };
        for (int step = 0; step < segments; ++step) {
            if (from.y > 0) {
                corners.insert(corners.end(), {at(from, step), at(from, step + 1), at(to, step)});
            }
            if (to.y > 0) {
                corners.insert(corners.end(), {at(from, step + 1), at(to, step + 1), at(to, step)});
            }
        }
    }

    glm::dvec3 origin_;
};

} // namespace

render::WallMesh mesh_of(const Surface& surface, glm::dvec3 origin) {
    Tessellator pieces(origin);
    for (const Feature& feature : surface.features()) {
        pieces.add(feature, surface.region());
    }
    const WeldedMesh welded(std::vector<glm::dvec3>(pieces.corners.begin(), pieces.corners.end()));
    render::WallMesh mesh{{}, static_cast<GLsizei>(pieces.corners.size()), surface.is_plane()};
    std::vector<glm::vec3> normals;
    for (size_t i = 0; i < pieces.corners.size(); i += 3) {
        const glm::dvec3 a = pieces.corners[i];
        const glm::dvec3 normal = glm::cross(glm::dvec3(pieces.corners[i + 1]) - a,
                                             glm::dvec3(pieces.corners[i + 2]) - a);
        normals.emplace_back(glm::length(normal) > 0 ? glm::normalize(normal)
                                                     : glm::dvec3(0, 0, 1));
        for (size_t corner = i; corner < i + 3; ++corner) {
            mesh.vertices.push_back({pieces.corners[corner], normals.back()});
        }
    }
    // Corners that smooth edges join share one normal.
    std::vector<uint32_t> leaders(pieces.corners.size());
    std::iota(leaders.begin(), leaders.end(), 0U);
    const auto leader_of = [&](uint32_t corner) {
        while (leaders[corner] != corner) {
            corner = leaders[corner] = leaders[leaders[corner]];
        }
        return corner;
    };
    const auto leader_at = [&](uint32_t triangle, uint32_t vertex) {
        return leader_of(
            static_cast<uint32_t>(std::find(welded.indices.begin() + 3 * int64_t{triangle},
                                            welded.indices.end(), vertex) -
                                  welded.indices.begin()));
    };
    const auto edges = welded.sorted_edges();
    for (size_t i = 0; i < edges.size(); ++i) {
        const auto [from, to, triangle] = edges[i];
        const bool shared =
            i + 1 < edges.size() && edges[i + 1][0] == from && edges[i + 1][1] == to;
        const uint32_t other = shared ? edges[++i][2] : triangle;
        if (shared && std::abs(glm::dot(normals[triangle], normals[other])) > smooth_cosine) {
            leaders[leader_at(other, from)] = leader_at(triangle, from);
            leaders[leader_at(other, to)] = leader_at(triangle, to);
        } else {
            mesh.vertices.insert(mesh.vertices.end(), {{welded.vertices[from], normals[triangle]},
                                                       {welded.vertices[to], normals[triangle]}});
        }
    }
    // Files wind their triangles either way, so each normal is turned to agree with the leader's.
    const auto side_of = [&](uint32_t corner) {
        return glm::dot(normals[corner / 3], normals[leader_of(corner) / 3]) < 0 ? -1.0F : 1.0F;
    };
    std::vector<glm::vec3> sums(leaders.size(), glm::vec3(0));
    for (uint32_t corner = 0; corner < leaders.size(); ++corner) {
        const glm::vec3 one =
            pieces.corners[corner / 3 * 3 + (corner + 1) % 3] - pieces.corners[corner];
        const glm::vec3 other =
            pieces.corners[corner / 3 * 3 + (corner + 2) % 3] - pieces.corners[corner];
        const float angle = std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other));
        sums[leader_of(corner)] += normals[corner / 3] * (side_of(corner) * (angle + 1e-6F));
    }
    for (uint32_t corner = 0; corner < leaders.size(); ++corner) {
        mesh.vertices[corner].normal = side_of(corner) * glm::normalize(sums[leader_of(corner)]);
    }
    return mesh;
}

} // namespace tumble
