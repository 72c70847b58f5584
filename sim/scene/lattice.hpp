// The places where a fill or an emitter may put a particle.
#pragma once

#include "sim/walls/wall_set.hpp"

#include <functional>

namespace tumble {

/// Sites on a cubic grid, numbered with x fastest and z slowest.
struct Lattice {
    glm::dvec3 first;
    glm::uvec3 shape;
    double pitch;
    double radius; ///< Of the spheres that it is for.
    double jitter; ///< m; how far a sphere may be from its site on each axis.

    [[nodiscard]] double size() const { return 1.0 * shape.x * shape.y * shape.z; }
    [[nodiscard]] TUMBLE_PORTABLE glm::dvec3 site(glm::uvec3 at) const {
        return first + glm::dvec3(at) * pitch;
    }
    [[nodiscard]] TUMBLE_PORTABLE uint64_t number(glm::uvec3 at) const {
        return (uint64_t{at.z} * shape.y + at.y) * shape.x + at.x;
    }
    /// How far a site must be from any surface.
    [[nodiscard]] TUMBLE_PORTABLE double clearance() const {
        return radius + std::numbers::sqrt3 * jitter;
    }

    /// Calls `visit(number)` for each site that this sphere is in the way of.
    template <class Visit>
    TUMBLE_PORTABLE void visit_covered(glm::dvec3 centre, double size, const Visit& visit) const {
        const double reach = size + clearance();
        const glm::dvec3 end(shape);
        const glm::uvec3 low =
            glm::clamp(glm::ceil((centre - reach - first) / pitch), glm::dvec3(0), end);
        const glm::uvec3 high =
            glm::clamp(glm::ceil((centre + reach - first) / pitch), glm::dvec3(0), end);
        for (uint32_t z = low.z; z < high.z; ++z) {
            for (uint32_t y = low.y; y < high.y; ++y) {
                for (uint32_t x = low.x; x < high.x; ++x) {
                    if (glm::distance(site({x, y, z}), centre) < reach) {
                        visit(number({x, y, z}));
                    }
                }
            }
        }
    }
};

/// A source's region, less what walls and earlier fills take.
class Room {
public:
    Room() = default;
    /// With the walls as they are at the start of that frame. `key` is the source's, for errors.
    Room(const Scene& scene, const Source& source, const std::string& key, const WallSet& walls,
         const std::vector<WallState>& states, uint32_t frame, std::span<const Region> taken = {});

    [[nodiscard]] const Region& region() const { return region_; }
    /// The part of the region's bounding box that can hold a particle.
    [[nodiscard]] const Region& bounds() const { return bounds_; }
    /// Whether every site of a lattice is free.
    [[nodiscard]] bool is_plain() const;

    /// A box of soft spheres is filled from its low corner, and anything else about its middle.
    [[nodiscard]] Lattice lattice(double radius) const;

    /// Visits up to `limit` free sites, and returns how many there were. An empty `visit` only
    /// counts, which is far quicker.
    uint64_t visit_sites(const Lattice& lattice, uint64_t limit,
                         const std::function<void(glm::uvec3)>& visit) const;
    [[nodiscard]] uint64_t count_sites(const Lattice& lattice, uint64_t limit) const;

    /// Calls `take(site)` for the free sites that are not covered, in an order that the seed and
    /// the occasion draw, until it returns false. The work follows `wanted`, which is about how
    /// many that will be.
    void draw_sites(const Lattice& lattice, uint32_t occasion, double wanted,
                    const std::function<bool(uint64_t)>& is_covered,
                    const std::function<bool(glm::uvec3)>& take) const;

    /// Where a sphere of this radius and id goes, at this site.
    [[nodiscard]] glm::dvec3 position(const Lattice& lattice, glm::uvec3 at, double radius,
                                      uint32_t id) const;

private:
    enum class Keep { clear, outside, inside };
    struct Barrier {
        std::shared_ptr<const Surface> surface;
        Pose pose;
        Keep keep;
    };

    void add_wall(std::shared_ptr<const Surface> surface, const Pose& pose, bool holds);
    void mark_row(const Lattice& lattice, uint32_t y, uint32_t z, std::vector<char>& taken) const;

    Region region_{};
    Region bounds_{};
    Region domain_{};
    std::vector<Region> obstacles_;
    std::vector<Barrier> barriers_;
    double jitter_ = 0;
    Model model_{};
    bool may_overlap_ =
        true; ///< Soft spheres start touching; grains must not start pressed together.
    uint32_t seed_ = 0;
};

} // namespace tumble
