// Turns a scene's fills into particles, in two stages so that a size can be refused before it
// exists.
#pragma once

#include "sim/ball.hpp"
#include "sim/scene/lattice.hpp"
#include "sim/scene/population.hpp"
#include "sim/scene/sizes.hpp"

namespace tumble {

/// A fill with its sizes and count worked out.
struct FillPlan {
    size_t fill = 0; ///< Position in the scene's list.
    Region region{}; ///< What later fills leave empty.
    Room room;
    double radius = 0; ///< That the lattice is for.
    Sizes sizes;
    uint32_t count = 0;
    std::vector<Kind> kinds; ///< The limiting ones.
    double top_speed = 0;    ///< m/s, of a file's particles.
};

/// Throws `ParameterError` if a fill has no room, or passes a limit on size or count.
std::vector<FillPlan> plan_fills(const Scene& scene, const WallSet& walls);

/// With the walls as they are at the start of that frame, and `taken` left empty.
FillPlan plan_fill(const Scene& scene, size_t fill, const WallSet& walls,
                   const std::vector<WallState>& states, uint32_t frame,
                   std::span<const Region> taken = {});

/// Throws `ParameterError` for the key unless the grid can hold these sizes.
void check_sizes(const Domain& domain, const Sizes& sizes, const std::string& key);
/// The limit that the grid sets, in metres.
double smallest_radius(const Domain& domain);

/// One for each class of size. `key` is the source's, for errors.
std::vector<Kind> kinds_of(const Scene& scene, const Source& source, const std::string& key,
                           const Sizes& sizes, bool frozen);

/// From 0 to 1: it picks the size of the particle with this id.
double size_share(const Scene& scene, uint32_t id);

/// Appends the plan's spheres. A timed fill leaves out those that would overlap a particle or the
/// ball.
void add_fill(const Scene& scene, const FillPlan& plan, const Body& ball, Population& population);

} // namespace tumble
