// Drops some grains with Tumble's library, on a card if there is one, and prints where they end.
#include <sim/device/backends.hpp>
#include <sim/measure.hpp>
#include <sim/scene/parameter.hpp>
#include <sim/simulation.hpp>

#include <iostream>

int main() { // NOLINT(bugprone-exception-escape): the message is shown either way.
    tumble::Scene scene = tumble::default_scene(1, 1); // One material and one fill.
    tumble::set_parameter(scene, "simulation.model", "grains");
    tumble::set_parameter(scene, "particles.0.radius", 0.05);
    tumble::set_parameter(scene, "particles.0.box.min", glm::dvec3(0.5, 0.5, 1.8));
    const auto device = tumble::open_device({}).device;
    tumble::Simulation simulation(*device, scene);
    while (simulation.time() < 6) {
        simulation.step(simulation.steps_per_frame());
    }
    const auto end = tumble::measure(simulation.download(), simulation.coordinates());
    std::cout << simulation.size() << " grains rest at z = " << end.mean_position.z << '\n';
}
