// Small scenes for tests, written as users write them.
#pragma once

#include "app/io/scene_file.hpp"

namespace tumble {

inline Scene scene_from(const std::string& text, const std::vector<std::string>& settings = {}) {
    return load_scene({"test.toml", text, {}}, settings);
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
