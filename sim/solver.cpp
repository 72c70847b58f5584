#include "sim/solver.hpp"

namespace tumble {

bool is_plain(const Scene& scene, std::span<const Kind> kinds) {
    return scene.simulation.model == Model::spheres && scene.walls.empty() &&
           scene.emitters.empty() && scene.sinks.empty() && scene.gauges.empty() &&
           std::ranges::count(scene.domain.boundary, Face::wall) == 6 &&
           std::ranges::none_of(kinds, &Kind::frozen);
}

std::unique_ptr<Solver> make_solver(Device& device, const SolverSetup& setup) {
    const bool plain = setup.scene == nullptr || is_plain(*setup.scene, setup.particles->kinds);
    return with_backend(device, [&](auto& own) {
        return plain ? make_spheres_solver(own, setup) : make_engine(own, setup);
    });
}

} // namespace tumble
