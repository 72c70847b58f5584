// Turns a scene's fills into particles, in two stages so that a size can be refused before it
// exists.
#pragma once

#include "sim/scene/population.hpp"
#include "sim/scene/region.hpp"
#include "sim/spheres/ball.hpp"

namespace tumble {

/// A fill with its radius and count worked out.
struct FillPlan {
    size_t fill = 0; ///< Position in the scene's list.
    Region region{};
    Region bounds{};               ///< The part of the region's bounding box that is in the domain.
    std::vector<Region> obstacles; ///< The ball and earlier fills: their places stay empty.
    double radius = 0;
    uint32_t count = 0;
    std::vector<Kind> kinds; ///< The limiting ones.
    double top_speed = 0;    ///< m/s, of a file's particles.
};

/// Throws `ParameterError` if a fill has no room, or passes a limit on size or count.
std::vector<FillPlan> plan_fills(const Scene& scene);

/// For a timed fill, which does not depend on the others.
FillPlan plan_fill(const Scene& scene, size_t fill, const std::vector<Region>& taken = {});

/// The limit that the grid sets, in metres.
double smallest_radius(const Domain& domain);

/// Appends the plan's spheres. A timed fill leaves out those that would overlap a particle or the
/// ball.
void add_fill(const Scene& scene, const FillPlan& plan, const Body& ball, Population& population);

} // namespace tumble
