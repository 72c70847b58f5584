#include "sim/solver.hpp"

namespace tumble {
namespace {

/// One grid has cells for the largest, and each would hold a crowd of far smaller ones.
bool has_like_sizes(std::span<const Kind> kinds) {
    const auto [smallest, largest] = std::ranges::minmax_element(kinds, {}, &Kind::radius);
    return kinds.empty() || largest->radius <= 2.5F * smallest->radius;
}

} // namespace

bool is_plain(const Scene& scene, std::span<const Kind> kinds) {
    return scene.simulation.model == Model::spheres && scene.walls.empty() &&
           scene.emitters.empty() && scene.sinks.empty() && scene.gauges.empty() &&
           std::ranges::count(scene.domain.boundary, Face::wall) == 6 &&
           std::ranges::none_of(kinds, &Kind::frozen) && has_like_sizes(kinds);
}

std::unique_ptr<Solver> make_solver(Device& device, const SolverSetup& setup) {
    const bool plain = setup.scene == nullptr || is_plain(*setup.scene, setup.particles->kinds);
    return with_backend(device, [&](auto& own) {
        return plain ? make_spheres_solver(own, setup) : make_engine(own, setup);
    });
}

} // namespace tumble
