#include "sim/scene/scene.hpp"

#include "sim/errors.hpp"
#include "sim/liquid/liquid.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/walls/wall_set.hpp"

#include <format>

namespace tumble {

Scene default_scene(const std::function<size_t(std::string_view, size_t)>& size_of) {
    Scene scene;
    visit_lists(scene, [&](std::string_view name, auto& list, size_t limit) {
        list.resize(size_of(name, limit));
    });
    scene.materials.resize(std::max<size_t>(scene.materials.size(), 1));
    for (const Parameter& parameter : parameters(scene)) {
        parameter.set(parameter.spec.initial);
    }
    return scene;
}

Scene default_scene(size_t materials, size_t fills) {
    return default_scene([&](std::string_view name, size_t /*limit*/) {
        return name == "material" ? materials : name == "particles" ? fills : 0;
    });
}

std::vector<size_t> list_sizes(const Scene& scene) {
    std::vector<size_t> sizes;
    visit_lists(scene, [&](std::string_view /*name*/, const auto& list, size_t /*limit*/) {
        sizes.push_back(list.size());
    });
    return sizes;
}

Scene scene_with_one_of_each() {
    return default_scene([](std::string_view /*name*/, size_t /*limit*/) { return 1; });
}

std::vector<std::pair<std::string, FileSource*>> files_of(Scene& scene) {
    std::vector<std::pair<std::string, FileSource*>> files;
    visit_lists(scene, [&](std::string_view name, auto& list, size_t /*limit*/) {
        if constexpr (requires { list[0].file; }) {
            for (size_t i = 0; i < list.size(); ++i) {
                if (!list[i].file.path.empty()) {
                    files.emplace_back(std::format("{}.{}.file", name, i), &list[i].file);
                }
            }
        }
    });
    return files;
}

size_t find_material(const Scene& scene, const std::string& name, const std::string& key) {
    const auto found = std::ranges::find(scene.materials, name, &Material::name);
    if (name.empty() || found != scene.materials.end()) {
        return name.empty() ? 0 : found - scene.materials.begin();
    }
    std::vector<std::string> names;
    std::ranges::transform(scene.materials, std::back_inserter(names), &Material::name);
    refuse_name(key, "material", name, names);
}

size_t material_of(const Scene& scene, size_t fill) {
    return find_material(scene, scene.fills.at(fill).material,
                         std::format("particles.{}.material", fill));
}

double density_of(const Scene& scene, const Material& material) {
    return material.density.value_or(
        scene.simulation.model == Model::liquid ? preset_of(material).density : default_density);
}

ContactLaw contact_law_of(const Scene& scene) {
    for (const Material& material : scene.materials) {
        if (material.contact) {
            return *material.contact;
        }
    }
    return {};
}

double expected_top_speed(const Scene& scene) {
    double thrown = std::max({scene.ball.radius > 0 ? scene.ball.max_speed : 0,
                              scene.imported_speed, top_wall_speed(scene)});
    for (const Fill& fill : scene.fills) {
        thrown = std::max(thrown, glm::length(fill.velocity));
    }
    for (const Emitter& emitter : scene.emitters) {
        thrown = std::max(thrown, glm::length(emitter.velocity));
    }
    // Along a periodic axis there is no height to fall from, so its length must not matter.
    const glm::dvec3 extent = scene.domain.max - scene.domain.min;
    const double height = std::min({extent.x, extent.y, extent.z});
    double fall = 0;
    for (int axis = 0; axis < 3; ++axis) {
        fall += std::abs(scene.simulation.gravity[axis]) *
                (scene.domain.is_periodic(axis) ? height : extent[axis]);
    }
    return std::sqrt(thrown * thrown + 2 * fall);
}

} // namespace tumble
