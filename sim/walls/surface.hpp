// A wall's pieces where the scene puts them before any offset or motion, with their tree.
#pragma once

#include "sim/walls/feature.hpp"
#include "sim/walls/site_row.hpp"

namespace tumble {

class Surface {
public:
    /// A box's caps are its bottom (`from`) and its top.
    static Surface of(const Shape& shape, Caps caps, const Domain& domain);
    /// The faces of the domain that are walls.
    static Surface of(const Domain& domain);
    /// The centre of a ball that its pose gives a size.
    static Surface point();

    /// Detail that is far finer than a particle only costs time. This merges a mesh's edges that
    /// are shorter than the radius, where that moves the surface by under a hundredth of it.
    [[nodiscard]] Surface coarsened(double radius) const;

    [[nodiscard]] const std::vector<Feature>& features() const { return features_; }
    /// Empty if there are no features.
    [[nodiscard]] const std::vector<TreeNode>& tree() const { return tree_; }
    /// For a plane it is the domain.
    [[nodiscard]] const Region& region() const { return region_; }
    /// Whether it parts an inside from an outside, as a plane does too.
    [[nodiscard]] bool is_closed() const { return closed_; }
    [[nodiscard]] bool is_plane() const;

    /// Marks the sites that are within `clearance` of it.
    void mark_near(const SiteRow& row, double clearance, std::span<char> marks) const;
    /// Marks the sites that are inside it or, if `inside` is false, those that are not. For an open
    /// mesh, inside is between two of its sides along the row.
    void mark_side(const SiteRow& row, bool inside, std::span<char> marks) const;

private:
    Surface(std::vector<Feature> features, const Region& region, bool closed);

    [[nodiscard]] std::vector<double> crossings(const SiteRow& row) const;

    std::vector<Feature> features_;
    std::vector<TreeNode> tree_;
    Region region_;
    bool closed_;
    bool is_mesh_ = false;
};

} // namespace tumble
