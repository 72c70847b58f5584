#include "sim/walls/welded_mesh.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace tumble {
namespace {

using Edge = std::array<uint32_t, 3>;

/// Calls `visit(edges)` for each run of sorted edges that join the same two vertices.
template <class Visit> void visit_runs(std::span<const Edge> edges, const Visit& visit) {
    for (size_t first = 0, end = 0; first < edges.size(); first = end) {
        while (end < edges.size() && edges[end][0] == edges[first][0] &&
               edges[end][1] == edges[first][1]) {
            ++end;
        }
        visit(edges.subspan(first, end - first));
    }
}

/// One round of collapses, from the shortest edge up, in which no triangle changes twice.
class Round {
public:
    /// `errors` bound how far each triangle has strayed so far.
    Round(WeldedMesh& mesh, std::vector<double>& errors, double longest)
        : mesh_(&mesh), errors_(&errors), stars_(mesh.vertices.size()),
          borders_(mesh.vertices.size()), changed_(errors.size()) {
        for (uint32_t corner = 0; corner < mesh.indices.size(); ++corner) {
            stars_[mesh.indices[corner]].push_back(corner);
        }
        visit_runs(mesh.sorted_edges(), [&](std::span<const Edge> run) {
            const auto [a, b, triangle] = run[0];
            const glm::dvec3 edge = mesh.vertices[b] - mesh.vertices[a];
            if (run.size() == 1) {
                const glm::dvec3 outward = glm::normalize(glm::cross(edge, normal_of(triangle)));
                borders_[a].push_back(outward);
                borders_[b].push_back(outward);
            }
            if (glm::length(edge) < longest) {
                short_edges_.emplace_back(glm::length(edge), a, b);
            }
        });
        tbb::parallel_sort(short_edges_);
    }

    /// Returns how many triangles are gone.
    size_t run(double tolerance) {
        for (const auto& [length, a, b] : short_edges_) {
            if (!collapse(a, b, tolerance)) {
                collapse(b, a, tolerance);
            }
        }
        size_t kept = 0;
        for (size_t triangle = 0; triangle < errors_->size(); ++triangle) {
            const uint32_t* const it = &mesh_->indices[3 * triangle];
            if (it[0] != it[1] && it[1] != it[2] && it[2] != it[0]) {
                std::memmove(&mesh_->indices[3 * kept], it, 3 * sizeof(uint32_t));
                (*errors_)[kept++] = (*errors_)[triangle];
            }
        }
        errors_->resize(kept);
        mesh_->indices.resize(3 * kept);
        return changed_.size() - kept;
    }

private:
    [[nodiscard]] glm::dvec3 after(uint32_t corner, uint32_t places) const {
        return mesh_->vertices[mesh_->indices[corner / 3 * 3 + (corner + places) % 3]];
    }
    [[nodiscard]] glm::dvec3 normal_of(uint32_t triangle) const {
        const glm::dvec3 first = after(3 * triangle, 0);
        return glm::normalize(
            glm::cross(after(3 * triangle, 1) - first, after(3 * triangle, 2) - first));
    }

    bool collapse(uint32_t from, uint32_t to, double tolerance) {
        const glm::dvec3 target = mesh_->vertices[to];
        const glm::dvec3 move = target - mesh_->vertices[from];
        double earlier = 0;
        double error = 0;
        bool takes_another = false;
        for (const uint32_t corner : stars_[from]) {
            const glm::dvec3 normal = normal_of(corner / 3);
            const glm::dvec3 turned =
                glm::cross(after(corner, 1) - target, after(corner, 2) - target);
            const bool vanishes = after(corner, 1) == target || after(corner, 2) == target;
            if (changed_[corner / 3] ||
                (!vanishes && !(glm::dot(turned, normal) > 0.9 * glm::length(turned)))) {
                return false;
            }
            takes_another = takes_another || !vanishes;
            earlier = std::max(earlier, (*errors_)[corner / 3]);
            error = std::max(error, std::abs(glm::dot(move, normal)));
        }
        for (const glm::dvec3 outward : borders_[from]) {
            error = std::max(error, std::abs(glm::dot(move, outward)));
        }
        if (!takes_another || earlier + error > tolerance) {
            return false;
        }
        for (const uint32_t corner : stars_[from]) {
            mesh_->indices[corner] = to;
            (*errors_)[corner / 3] = earlier + error;
            changed_[corner / 3] = true;
        }
        return true;
    }

    WeldedMesh* mesh_;
    std::vector<double>* errors_;
    std::vector<std::vector<uint32_t>> stars_; ///< By vertex: the corners that are it.
    /// By vertex: across each border that ends there.
    std::vector<std::vector<glm::dvec3>> borders_;
    std::vector<bool> changed_;
    std::vector<std::tuple<double, uint32_t, uint32_t>> short_edges_;
};

} // namespace

WeldedMesh::WeldedMesh(std::span<const glm::dvec3> corners) : indices(corners.size()) {
    std::vector<uint32_t> order(corners.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto key = [&](uint32_t it) {
        return std::tuple(corners[it].x, corners[it].y, corners[it].z);
    };
    tbb::parallel_sort(order, [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
    for (const uint32_t corner : order) {
        if (vertices.empty() || vertices.back() != corners[corner]) {
            // Which of -0 and 0 comes first must not matter.
            vertices.push_back(corners[corner] + 0.0);
        }
        indices[corner] = static_cast<uint32_t>(vertices.size() - 1);
    }
}

std::vector<Edge> WeldedMesh::sorted_edges() const {
    std::vector<Edge> edges(indices.size());
    for (uint32_t i = 0; i < indices.size(); ++i) {
        const auto [low, high] = std::minmax(indices[i], indices[i / 3 * 3 + (i + 1) % 3]);
        edges[i] = {low, high, i / 3};
    }
    tbb::parallel_sort(edges);
    return edges;
}

bool WeldedMesh::is_closed() const {
    bool closed = true;
    visit_runs(sorted_edges(), [&](std::span<const Edge> run) {
        closed = closed && (run.size() % 2 == 0 || run[0][0] == run[0][1]);
    });
    return closed;
}

void WeldedMesh::collapse_edges(double longest, double tolerance) {
    std::vector<double> errors(indices.size() / 3);
    while (Round(*this, errors, longest).run(tolerance) > errors.size() / 200) {
    }
}

} // namespace tumble
