#include "sim/scene/scene.hpp"

#include "sim/errors.hpp"
#include "sim/scene/parameter.hpp"

#include <format>

namespace tumble {
namespace {

template <class Entry> void validate_names(const std::vector<Entry>& list, std::string_view table) {
    for (size_t i = 0; i < list.size(); ++i) {
        const std::string& name = list[i].name;
        const std::string key = std::format("{}.{}.name", table, i);
        if (name.empty()) {
            continue;
        }
        if (name.find_first_not_of("0123456789") == std::string::npos) {
            throw ParameterError(key, "a name of digits alone would read as a position");
        }
        if (&*std::ranges::find(list, name, &Entry::name) != &list[i]) {
            throw ParameterError(key, std::format("{} is already taken", to_text(name)));
        }
    }
}

void validate_fill(const Scene& scene, size_t position) {
    const Fill& fill = scene.fills[position];
    const auto refuse = [&](std::string_view name, const std::string& problem) {
        throw ParameterError(std::format("particles.{}.{}", position, name), problem);
    };
    material_of(scene, position);
    if (!fill.file.path.empty()) {
        if (fill.file.points() == nullptr) {
            refuse("file", "expected a file of particles");
        }
        if (fill.count || fill.box_min || fill.box_max || fill.sphere_centre || fill.time) {
            refuse("file", "a fill from a file takes no count, box, sphere or time");
        }
        return;
    }
    if (!fill.radius && !fill.count) {
        refuse("count", "a fill needs a count or a radius");
    }
    if (fill.sphere_centre.has_value() != fill.sphere_radius.has_value()) {
        refuse(fill.sphere_centre ? "sphere.radius" : "sphere.centre",
               "a round region needs both a centre and a radius");
    }
    if (fill.sphere_centre && (fill.box_min || fill.box_max)) {
        refuse("sphere.centre", "a fill has a box or a sphere, not both");
    }
    if (glm::any(glm::greaterThanEqual(fill.box_min.value_or(scene.domain.min),
                                       fill.box_max.value_or(scene.domain.max)))) {
        refuse(fill.box_max ? "box.max" : "box.min", "box.max must be above box.min on every axis");
    }
}

} // namespace

Scene default_scene(size_t materials, size_t fills) {
    Scene scene;
    scene.materials.resize(materials);
    scene.fills.resize(fills);
    for (const Parameter& parameter : parameters(scene)) {
        parameter.set(parameter.spec.initial);
    }
    return scene;
}

Scene without_events(const Scene& scene) {
    const auto& [simulation, domain, spheres, ball, tool, materials, fills, camera, look, events,
                 imported_speed] = scene;
    return {simulation, domain, spheres, ball, tool,          materials,
            fills,      camera, look,    {},   imported_speed};
}

std::vector<std::pair<std::string, FileSource*>> files_of(Scene& scene) {
    std::vector<std::pair<std::string, FileSource*>> files;
    for (size_t i = 0; i < scene.fills.size(); ++i) {
        files.emplace_back(std::format("particles.{}.file", i), &scene.fills[i].file);
    }
    std::erase_if(files, [](const auto& it) { return it.second->path.empty(); });
    return files;
}

size_t find_material(const Scene& scene, const std::string& name, const std::string& key) {
    std::vector<std::string> names;
    for (const Material& material : scene.materials) {
        if (name.empty() || material.name == name) {
            return names.size();
        }
        names.push_back(material.name);
    }
    const std::string nearest = nearest_word(name, names);
    throw ParameterError(key,
                         std::format("no [[material]] is named {}{}", to_text(name),
                                     nearest.empty() ? "" : "; did you mean " + nearest + "?"));
}

size_t material_of(const Scene& scene, size_t fill) {
    return find_material(scene, scene.fills.at(fill).material,
                         std::format("particles.{}.material", fill));
}

double expected_top_speed(const Scene& scene) {
    double thrown =
        std::max(scene.ball.radius > 0 ? scene.ball.max_speed : 0, scene.imported_speed);
    for (const Fill& fill : scene.fills) {
        thrown = std::max(thrown, glm::length(fill.velocity));
    }
    const double fall =
        glm::dot(glm::abs(scene.simulation.gravity), scene.domain.max - scene.domain.min);
    return std::sqrt(thrown * thrown + 2 * fall);
}

void validate(const Scene& scene) {
    const glm::dvec3 extent = scene.domain.max - scene.domain.min;
    if (glm::any(glm::lessThan(extent, glm::dvec3(1e-6)))) {
        throw ParameterError("domain.max",
                             "must be at least 1e-06 m above domain.min on every axis");
    }
    validate_names(scene.materials, "material");
    validate_names(scene.fills, "particles");
    for (size_t i = 0; i < scene.fills.size(); ++i) {
        validate_fill(scene, i);
    }
}

} // namespace tumble
