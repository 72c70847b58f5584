// Adds walls, emitters, sinks and gauges to a scene, in a size and place that suit it, and removes
// entries of any list.
#pragma once

#include "app/io/files.hpp"
#include "sim/scene/scene.hpp"

namespace tumble {

struct Addition {
    std::string_view list;
    std::string name;
    /// `radius` is that of the scene's particles.
    std::function<void(Scene& scene, double radius)> add;
};

std::vector<Addition> additions();

/// In the file's own units if it then lies in the domain; else in millimetres if it then fits; else
/// scaled to fit. Returns a sentence that says which. Throws `InputError`.
std::string add_mesh_wall(Scene& scene, const fs::path& file);

/// `entry` is such as `wall.2`. Its events go with it.
void remove_entry(Scene& scene, std::string_view entry);

/// Something that the mouse can move.
struct Handle {
    std::string entry;
    std::string label;
    const Shape* shape;
    std::optional<glm::dvec3> point; ///< Where it is held, if it has no volume.
};

std::vector<Handle> handles_of(const Scene& scene);

} // namespace tumble
