// Small scenes for tests, written as users write them.
#pragma once

#include "app/formats/formats.hpp"
#include "app/io/scene_file.hpp"
#include "sim/measure.hpp"
#include "sim/simulation.hpp"

namespace tumble {

inline Scene scene_from(const std::string& text, const std::vector<std::string>& settings = {}) {
    return load_scene({"test.toml", text, {}}, settings);
}

/// The scene's last fill is the particles of `csv`, and `mesh` is there as "mesh".
inline Scene scene_with(const std::string& text, const std::string& csv,
                        const std::vector<std::string>& settings = {}, const Mesh& mesh = {}) {
    SceneSource source{
        "test.toml", text + (csv.empty() ? "" : "\n[[particles]]\nfile = 'start.csv'\n"), {}};
    if (!csv.empty()) {
        source.stored["start.csv#0"] = std::make_shared<Asset>(read_asset({"start.csv", 0, csv}));
    }
    source.stored["mesh#0"] = std::make_shared<Asset>(mesh);
    return load_scene(source, settings);
}

/// The points with |x| + |y| + |z| = 0.08.
inline Mesh octahedron() {
    Mesh mesh;
    for (int i = 0; i < 8; ++i) {
        const glm::vec3 sign = glm::vec3(glm::ivec3(i % 2, i / 2 % 2, i / 4)) * 0.16F - 0.08F;
        mesh.corners.insert(mesh.corners.end(), {{sign.x, 0, 0}, {0, sign.y, 0}, {0, 0, sign.z}});
    }
    return mesh;
}

inline void run_to_step(Simulation& simulation, uint64_t step) {
    while (simulation.steps() < step) {
        simulation.step(static_cast<uint32_t>(std::min<uint64_t>(step - simulation.steps(), ~0U)));
        simulation.check_stability();
    }
}

inline void run_to_frame(Simulation& simulation, uint32_t frame) {
    while (simulation.frame() < frame) {
        run_to_step(simulation, simulation.steps() + simulation.steps_left_in_frame());
    }
}

/// To the first frame boundary that is not before this time.
inline void run_to_time(Simulation& simulation, double time) {
    run_to_frame(simulation, static_cast<uint32_t>(frame_at(simulation.scene(), time)));
}

struct Seen {
    glm::dvec3 position;
    glm::dvec3 velocity;
    glm::dvec3 spin;
    Kind kind;
};

/// In id order.
inline std::vector<Seen> look_at(Simulation& simulation) {
    const Particles particles = in_id_order(simulation.download());
    std::vector<Seen> all;
    all.reserve(particles.size());
    for (uint32_t i = 0; i < particles.size(); ++i) {
        all.push_back({simulation.coordinates().to_metres(particles.places[i].point),
                       particles.motions[i].velocity, particles.spin(i),
                       particles.kinds[particles.places[i].kind]});
    }
    return all;
}

inline Scene small_demo(int particles, std::vector<std::string> settings = {}) {
    settings.push_back("particles.0.count=" + std::to_string(particles));
    return load_scene(find_scene("demo"), settings);
}

/// One sphere, exactly there.
inline Fill one_sphere(glm::dvec3 centre, double radius, glm::dvec3 velocity = glm::dvec3(0)) {
    Fill fill = default_scene(1, 1).fills[0];
    fill.radius = radius;
    fill.box_min = centre - radius;
    fill.box_max = centre + radius;
    fill.velocity = velocity;
    fill.jitter = 0;
    return fill;
}

} // namespace tumble
