#include "app/workbench/entries.hpp"

#include "app/formats/formats.hpp"
#include "sim/scene/region.hpp"

#include <format>

namespace tumble {
namespace {

/// Places by shares of the domain, rounded so that a saved scene stays readable.
class Placer {
public:
    explicit Placer(const Scene& scene)
        : min_(scene.domain.min), extent_(scene.domain.max - scene.domain.min) {}

    [[nodiscard]] double length(double share) const {
        return rounded(share * std::min({extent_.x, extent_.y, extent_.z}));
    }
    [[nodiscard]] glm::dvec3 at(double x, double y, double z) const {
        return rounded(min_ + extent_ * glm::dvec3(x, y, z));
    }
    [[nodiscard]] glm::dvec3 rounded(glm::dvec3 it) const {
        return {rounded(it.x), rounded(it.y), rounded(it.z)};
    }
    [[nodiscard]] double rounded(double value) const {
        const double steps =
            std::pow(10, 3 - std::floor(std::log10(std::min({extent_.x, extent_.y, extent_.z}))));
        return std::round(value * steps) / steps;
    }

private:
    glm::dvec3 min_;
    glm::dvec3 extent_;
};

template <class Entry>
Entry& append(Scene& scene, std::vector<Entry> SceneSettings::* member, const std::string& name) {
    std::vector<Entry>& list = scene.*member;
    Entry entry = (scene_with_one_of_each().*member).front();
    entry.name = name;
    for (int number = 2; std::ranges::count(list, entry.name, &Entry::name) > 0; ++number) {
        entry.name = name + std::to_string(number);
    }
    return list.emplace_back(std::move(entry));
}

void add_wall(Scene& scene, Form form) {
    const Placer placer(scene);
    Wall& wall = append(scene, &Scene::walls, std::string(name_of(form)));
    if (form == Form::plane) {
        wall.plane_point = placer.at(0.25, 0.5, 0);
        wall.plane_normal = {1, 0, 2};
    } else if (form == Form::box) {
        wall.box_min = placer.at(0.4, 0.4, 0);
        wall.box_max = placer.at(0.6, 0.6, 0.2);
    } else if (form == Form::sphere) {
        wall.sphere_centre = placer.at(0.5, 0.5, 0.2);
        wall.sphere_radius = placer.length(0.15);
    } else if (form == Form::cylinder) {
        wall.cylinder_from = placer.at(0.5, 0.5, 0);
        wall.cylinder_to = placer.at(0.5, 0.5, 0.4);
        wall.cylinder_radius = placer.length(0.1);
    } else {
        wall.cone_from = placer.at(0.5, 0.5, 0.3);
        wall.cone_to = placer.at(0.5, 0.5, 0.55);
        wall.cone_from_radius = placer.length(0.1);
        wall.cone_to_radius = placer.length(0.4);
        wall.caps = Caps::none;
    }
}

void add_emitter(Scene& scene, double radius) {
    const Placer placer(scene);
    Emitter& emitter = append(scene, &Scene::emitters, "emitter");
    (scene.simulation.model == Model::liquid ? emitter.spacing : emitter.radius) = std::stod(
        std::format("{:.6g}", scene.simulation.model == Model::liquid ? 2 * radius : radius));
    const double half = placer.rounded(std::max(placer.length(0.06), 3 * radius));
    emitter.box_min = placer.rounded(placer.at(0.5, 0.5, 0.98) - glm::dvec3(half, half, 2 * half));
    emitter.box_max = placer.rounded(placer.at(0.5, 0.5, 0.98) + glm::dvec3(half, half, 0));
}

void add_sink(Scene& scene, double /*radius*/) {
    Sink& sink = append(scene, &Scene::sinks, "sink");
    sink.box_min = Placer(scene).at(0.75, 0, 0);
    sink.box_max = Placer(scene).at(1, 0.25, 0.1);
}

void add_gauge(Scene& scene, Quantity quantity) {
    const Placer placer(scene);
    Gauge& gauge = append(scene, &Scene::gauges, std::string(name_of(quantity)));
    gauge.measure = quantity;
    const GaugeNeeds needs = needs_of(quantity);
    if (needs.feed == Feed::wall) {
        gauge.wall = scene.walls.empty() ? "domain" : scene.walls.back().name;
        if (gauge.wall.empty()) {
            gauge.wall = std::to_string(scene.walls.size() - 1);
        }
    } else if (needs.point) {
        gauge.point = placer.at(needs.direction ? 0 : 0.5, 0.5, 0);
    } else if (needs.feed == Feed::moves) {
        gauge.plane_point = placer.at(0.5, 0.5, 0.25);
        gauge.plane_normal = {0, 0, -1};
    } else {
        gauge.box_min = placer.at(0.25, 0.25, 0);
        gauge.box_max = placer.at(0.75, 0.75, needs.filled ? 0.15 : 1);
    }
}

} // namespace

std::vector<Addition> additions() {
    std::vector<Addition> all;
    for (const Form form : {Form::plane, Form::box, Form::sphere, Form::cylinder, Form::cone}) {
        all.emplace_back("wall", std::string(name_of(form)),
                         [form](Scene& scene, double /*radius*/) { add_wall(scene, form); });
    }
    all.emplace_back("emitter", "emitter", add_emitter);
    all.emplace_back("sink", "sink", add_sink);
    for (const std::string_view name : names_of(Quantity{})) {
        all.emplace_back("gauge", std::string(name), [name](Scene& scene, double /*radius*/) {
            add_gauge(scene, from_name<Quantity>(name).value());
        });
    }
    return all;
}

std::string add_mesh_wall(Scene& scene, const fs::path& file) {
    const Bounds bounds = bounds_of(read_asset({file}));
    const Domain& domain = scene.domain;
    const glm::dvec3 extent = domain.max - domain.min;
    const glm::dvec3 shares = (bounds.max - bounds.min) / extent;
    const double share = std::max({shares.x, shares.y, shares.z});
    Wall& wall = append(scene, &Scene::walls, "mesh");
    wall.file.path = fs::absolute(file).generic_string();
    const auto suits = [&](double scale) { return scale * share > 0.05 && scale * share < 1.2; };
    const double scale = wall.file.scale = suits(1) ? 1
                                           : suits(1e-3)
                                               ? 1e-3
                                               : std::stod(std::format("{:.2g}", 0.7 / share));
    const bool in_place =
        glm::all(glm::greaterThan(scale * bounds.min, domain.min - extent / 10.0)) &&
        glm::all(glm::lessThan(scale * bounds.max, domain.max + extent / 10.0));
    if (!in_place) {
        wall.offset = Placer(scene).rounded(
            (domain.min + domain.max - scale * (bounds.min + bounds.max)) / 2.0);
    }
    return std::format("Added {} as a wall, at a scale of {}{}.", file.filename().string(), scale,
                       in_place ? "" : ", moved to the middle of the box");
}

void remove_entry(Scene& scene, std::string_view entry) {
    const std::string list(entry.substr(0, entry.find('.') + 1));
    const auto position_in = [&](std::string_view key) {
        return std::stol(std::string(key.substr(list.size())));
    };
    const auto position = position_in(entry);
    visit_lists(scene, [&](const std::string& name, auto& entries, size_t /*limit*/) {
        if (name + '.' == list) {
            entries.erase(entries.begin() + position);
        }
    });
    std::erase_if(scene.events, [&](const Event& it) {
        return it.key.starts_with(list) && position_in(it.key) == position;
    });
    for (Event& event : scene.events) {
        if (event.key.starts_with(list) && position_in(event.key) > position) {
            event.key = std::format("{}{}{}", list, position_in(event.key) - 1,
                                    event.key.substr(event.key.find('.', list.size())));
        }
    }
}

std::vector<Handle> handles_of(const Scene& scene) {
    std::vector<Handle> handles;
    visit_lists(scene, [&]<class Entry>(std::string_view list, const std::vector<Entry>& entries,
                                        size_t /*limit*/) {
        if constexpr (std::is_base_of_v<Shape, Entry> && !std::is_same_v<Entry, Fill>) {
            for (size_t i = 0; i < entries.size(); ++i) {
                std::optional<glm::dvec3> point = entries[i].plane_point;
                if constexpr (std::is_same_v<Entry, Gauge>) {
                    point = point ? point : entries[i].point;
                }
                if (point || form_of(entries[i]) != Form::domain) {
                    const std::string entry = std::format("{}.{}", list, i);
                    handles.push_back({entry, entries[i].name.empty() ? entry : entries[i].name,
                                       &entries[i], point});
                }
            }
        }
    });
    return handles;
}

} // namespace tumble
