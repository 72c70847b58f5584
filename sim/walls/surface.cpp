#include "sim/walls/surface.hpp"

#include "sim/walls/welded_mesh.hpp"

#include <tbb/parallel_invoke.h>

namespace tumble {
namespace {

constexpr double far_away = 1e12;

Bounds bounds_of(const Feature& it) {
    Bounds box;
    if (it.type == Feature::Type::lathe) {
        box = it.lathe().bounds();
    } else if (it.type == Feature::Type::sphere) {
        box.add(it.a, it.b.x);
    } else if (it.type == Feature::Type::plane) {
        box.add(glm::dvec3(0), far_away);
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(it.b[axis]) == 1) {
                (it.b[axis] > 0 ? box.max : box.min)[axis] = it.a[axis];
            }
        }
    } else {
        box = {glm::min(it.a, it.b, it.c), glm::max(it.a, it.b, it.c)};
    }
    return box;
}

/// Fills the 2n - 1 nodes from `out` on. Ties go by feature, so any library builds the same tree.
void build_tree(std::span<TreeNode> leaves, TreeNode* out) {
    if (leaves.size() == 1) {
        *out = leaves[0];
        return;
    }
    Bounds middles;
    for (const TreeNode& leaf : leaves) {
        middles.add(leaf.min + leaf.max);
    }
    const glm::dvec3 spread = middles.max - middles.min;
    const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    const size_t half = leaves.size() / 2;
    std::ranges::nth_element(
        leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
        [&](const TreeNode& it) { return std::pair(it.min[axis] + it.max[axis], it.feature); });
    const auto low = [&] { build_tree(leaves.first(half), out + 1); };
    const auto high = [&] { build_tree(leaves.subspan(half), out + 2 * half); };
    if (half > 4096) {
        tbb::parallel_invoke(low, high);
    } else {
        low();
        high();
    }
    *out = {glm::min(out[1].min, out[2 * half].min), TreeNode::branch,
            glm::max(out[1].max, out[2 * half].max), static_cast<uint32_t>(2 * leaves.size() - 1)};
}

void add_triangle(std::vector<Feature>& features, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    if (glm::length(glm::cross(b - a, c - a)) > 1e-12 * glm::dot(b - a, b - a)) {
        features.push_back({Feature::Type::triangle, 0, a, b, c});
    }
}

std::vector<Feature> box_features(const Region& box, bool bottom, bool top) {
    std::vector<Feature> features;
    for (int face = 0; face < 6; ++face) {
        const auto corner = [&](int u, int v) {
            glm::dvec3 share;
            share[face / 2] = face % 2;
            share[(face / 2 + 1) % 3] = u;
            share[(face / 2 + 2) % 3] = v;
            return glm::mix(box.min, box.max, share);
        };
        if (face < 4 || (face == 4 ? bottom : top)) {
            add_triangle(features, corner(0, 0), corner(1, 0), corner(1, 1));
            add_triangle(features, corner(0, 0), corner(1, 1), corner(0, 1));
        }
    }
    return features;
}

/// The stretch of the row, in steps, that is within `pad` of the node's box.
glm::dvec2 stretch_within(const SiteRow& row, const TreeNode& node, double pad) {
    glm::dvec2 stretch(-far_away, far_away);
    for (int axis = 0; axis < 3; ++axis) {
        const double low = node.min[axis] - pad - row.first[axis];
        const double high = node.max[axis] + pad - row.first[axis];
        if (row.step[axis] != 0) {
            const auto [enter, leave] = std::minmax({low / row.step[axis], high / row.step[axis]});
            stretch = {std::max(stretch.x, enter), std::min(stretch.y, leave)};
        } else if (low > 0 || high < 0) {
            return {1, 0};
        }
    }
    return stretch;
}

} // namespace

Surface::Surface(std::vector<Feature> features, const Region& region, bool closed)
    : features_(std::move(features)), region_(region), closed_(closed) {
    std::vector<TreeNode> leaves;
    leaves.reserve(features_.size());
    for (const Feature& feature : features_) {
        const Bounds box = bounds_of(feature);
        // Wide enough for the rounding of these bounds, and of a point that is tested against them.
        leaves.push_back({box.min - 1e-6 * glm::abs(box.min), static_cast<uint32_t>(leaves.size()),
                          box.max + 1e-6 * glm::abs(box.max), 1});
    }
    if (!leaves.empty()) {
        tree_.resize(2 * leaves.size() - 1);
        build_tree(leaves, tree_.data());
    }
}

Surface Surface::of(const Shape& shape, Caps caps, const Domain& domain) {
    const Region region = Region::of(shape, domain, glm::dvec3(0));
    const bool from_cap = caps == Caps::both || caps == Caps::from;
    const bool to_cap = caps == Caps::both || caps == Caps::to;
    std::vector<Feature> features;
    switch (form_of(shape)) {
    case Form::plane:
        return {{{Feature::Type::plane,
                  0,
                  shape.plane_point.value(),
                  glm::normalize(shape.plane_normal.value()),
                  {}}},
                region,
                true};
    case Form::sphere:
        return {{{Feature::Type::sphere,
                  0,
                  region.middle(),
                  glm::dvec3(shape.sphere_radius.value()),
                  {}}},
                region,
                true};
    case Form::cylinder:
    case Form::cone: {
        const Lathe& side = region.side;
        features.push_back(Feature::of(side));
        if (from_cap && side.from_radius > 0) {
            features.push_back(Feature::of({side.from, side.axis, 0, 0, side.from_radius}));
        }
        if (to_cap && side.to_radius > 0) {
            features.push_back(Feature::of(
                {side.from + side.length * side.axis, side.axis, 0, 0, side.to_radius}));
        }
        return {std::move(features), region, caps == Caps::both};
    }
    case Form::file: {
        const std::vector<glm::vec3>& corners = shape.file.mesh()->corners;
        const glm::dmat3 transform = shape.file.transform();
        for (size_t i = 0; i + 2 < corners.size(); i += 3) {
            add_triangle(features, transform * glm::dvec3(corners[i]),
                         transform * glm::dvec3(corners[i + 1]),
                         transform * glm::dvec3(corners[i + 2]));
        }
        Surface surface(
            std::move(features), region,
            WeldedMesh(std::vector<glm::dvec3>(corners.begin(), corners.end())).is_closed());
        surface.is_mesh_ = true;
        return surface;
    }
    default:
        return {box_features(region, from_cap, to_cap), region, caps == Caps::both};
    }
}

Surface Surface::of(const Domain& domain) {
    std::vector<Feature> features;
    for (int face = 0; face < 6; ++face) {
        if (domain.boundary.at(face) == Face::wall) {
            glm::dvec3 normal(0);
            normal[face / 2] = face % 2 == 0 ? 1 : -1;
            features.push_back(
                {Feature::Type::plane, 0, face % 2 == 0 ? domain.min : domain.max, normal, {}});
        }
    }
    return {std::move(features), {domain.min, domain.max}, true};
}

Surface Surface::point() { return {{{Feature::Type::sphere, 0, {}, {}, {}}}, {}, true}; }

bool Surface::is_plane() const {
    return !features_.empty() && features_.front().type == Feature::Type::plane;
}

Surface Surface::coarsened(double radius) const {
    if (!is_mesh_) {
        return *this;
    }
    std::vector<glm::dvec3> corners;
    for (const Feature& it : features_) {
        corners.insert(corners.end(), {it.a, it.b, it.c});
    }
    WeldedMesh mesh(corners);
    mesh.collapse_edges(radius, radius / 100);
    if (mesh.indices.size() == corners.size()) {
        return *this;
    }
    std::vector<Feature> features;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        add_triangle(features, mesh.vertices[mesh.indices[i]], mesh.vertices[mesh.indices[i + 1]],
                     mesh.vertices[mesh.indices[i + 2]]);
    }
    Surface coarse(std::move(features), region_, closed_);
    coarse.is_mesh_ = true;
    return coarse;
}

void Surface::mark_near(const SiteRow& row, double clearance, std::span<char> marks) const {
    glm::dvec2 stretch;
    const auto wanted = [&](const TreeNode& node) {
        stretch = stretch_within(row, node, clearance);
        stretch = {std::max(std::ceil(stretch.x), 0.0),
                   std::min(std::floor(stretch.y), row.count - 1.0)};
        return stretch.x <= stretch.y;
    };
    if (!tree_.empty()) {
        walk_tree(tree_.data(), wanted, [&](uint32_t feature) {
            row.mark_negative(static_cast<uint32_t>(stretch.x),
                              static_cast<uint32_t>(stretch.y) + 1, marks, [&](glm::dvec3 site) {
                                  return features_[feature].nearest(site).distance - clearance;
                              });
        });
    }
}

/// Where the row's line passes through the mesh, in steps and in order.
std::vector<double> Surface::crossings(const SiteRow& row) const {
    // A regular lattice would otherwise meet a regular mesh exactly on its edges.
    const SiteRow line{row.first + glm::length(row.step) * glm::dvec3(1.3e-5, 2.9e-5, 4.7e-5),
                       row.step, 0};
    std::vector<double> found;
    const auto wanted = [&](const TreeNode& node) {
        const glm::dvec2 stretch = stretch_within(line, node, 1e-3 * glm::length(row.step));
        return stretch.x <= stretch.y;
    };
    walk_tree(tree_.data(), wanted, [&](uint32_t feature) {
        const auto& [type, wall, a, b, c] = features_[feature];
        const auto turns_left = [&](glm::dvec3 from, glm::dvec3 to) {
            return glm::dot(glm::cross(from - line.first, to - line.first), line.step) > 0;
        };
        const glm::dvec3 normal = glm::cross(b - a, c - a);
        if (turns_left(a, b) == turns_left(b, c) && turns_left(b, c) == turns_left(c, a) &&
            glm::dot(line.step, normal) != 0) {
            found.push_back(glm::dot(a - line.first, normal) / glm::dot(line.step, normal));
        }
    });
    std::ranges::sort(found);
    return found;
}

void Surface::mark_side(const SiteRow& row, bool inside, std::span<char> marks) const {
    // Only sites within its bounds can be inside.
    const glm::dvec2 stretch =
        tree_.empty() ? glm::dvec2(1, 0) : stretch_within(row, tree_[0], glm::length(row.step));
    if (inside && stretch.x > stretch.y) {
        return;
    }
    if (!is_mesh_) {
        row.mark_negative(0, row.count, marks, [&](glm::dvec3 site) {
            return (inside ? 1 : -1) *
                   (is_plane() ? features_.front().nearest(site).distance : region_.distance(site));
        });
        return;
    }
    const std::vector<double> through = tree_.empty() ? std::vector<double>() : crossings(row);
    auto at = marks.begin();
    for (size_t passed = 0; passed <= through.size(); ++passed) {
        const bool is_last = passed == through.size();
        const double end = is_last ? row.count : std::floor(through[passed]) + 1;
        const auto next =
            marks.begin() + static_cast<uint32_t>(std::clamp<double>(end, 0, row.count));
        if ((passed % 2 == 1 && !is_last) == inside) {
            std::fill(at, next, 1);
        }
        at = next;
    }
}

} // namespace tumble
