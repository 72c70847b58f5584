#include "sim/gauges/gauges.hpp"

#include "sim/errors.hpp"
#include "sim/type_list.hpp"
#include "sim/walls/wall_set.hpp"

#include <format>

namespace tumble {

std::span<const std::string_view> names_of(Quantity /*tag*/) { return names_in<AnyGauge>; }

GaugeNeeds needs_of(Quantity quantity) {
    return with_type<AnyGauge>(quantity,
                               []<class Type>(std::type_identity<Type>) { return Type::needs; });
}

Bins::Bins(const GaugeSetting& setting, double width, bool columns) : origin(setting.bounds().min) {
    const glm::dvec3 extent = glm::max(setting.bounds().max - origin, 1e-12);
    glm::dvec3 counts;
    for (width = setting.gauge.bin.value_or(width);; width *= 1.1) {
        counts = glm::max(glm::floor(extent / width + 1e-9), 1.0);
        counts.z = columns ? 1 : counts.z;
        if (counts.x * counts.y * counts.z <= std::max(setting.particles / 4.0, 262144.0)) {
            break;
        }
    }
    shape = counts;
    size = extent / counts;
}

AnyGauge make_gauge(const GaugeSetting& setting) {
    return with_type<AnyGauge>(setting.gauge.measure, [&]<class Type>(std::type_identity<Type>) {
        return AnyGauge(std::in_place_type<Type>, setting);
    });
}

size_t gauged_wall(const Scene& scene, const Gauge& gauge, const std::string& key) {
    const bool is_domain =
        gauge.wall == "domain" && std::ranges::count(scene.walls, gauge.wall, &Wall::name) == 0;
    return is_domain ? scene.walls.size() : find_wall(scene, gauge.wall, key + ".wall");
}

void validate_gauge(const Scene& scene, const Gauge& gauge, const std::string& key) {
    const GaugeNeeds needs = needs_of(gauge.measure);
    const Feed feed = needs.feed;
    find_material(scene, gauge.material, key + ".material");
    if (needs.liquid && scene.simulation.model != Model::liquid) {
        throw ParameterError(key + ".measure", "is for a liquid");
    }
    if (needs.point != gauge.point.has_value()) {
        throw ParameterError(key + ".point", std::format("{} {} point", name_of(gauge.measure),
                                                         needs.point ? "needs a" : "takes no"));
    }
    if (!(glm::length(gauge.direction) > 0)) {
        throw ParameterError(key + ".direction", "must not be zero");
    }
    if (feed == Feed::wall) {
        gauged_wall(scene, gauge, key);
    }
    if (feed == Feed::wall && (form_of(gauge) != Form::domain || !gauge.material.empty())) {
        throw ParameterError(key + ".wall", "a force or a torque is of all particles on a whole "
                                            "wall, so it takes no shape or material");
    }
    if (feed != Feed::wall && !gauge.wall.empty()) {
        throw ParameterError(key + ".wall", "is for force and torque");
    }
    if ((feed == Feed::moves) != (form_of(gauge) == Form::plane)) {
        throw ParameterError(key + ".plane.point",
                             "flow is measured through a plane, and nothing else is");
    }
}

std::vector<Channel> channels_of(const Scene& scene) {
    std::vector<Channel> channels;
    for (size_t i = 0; i < scene.gauges.size(); ++i) {
        const Gauge& gauge = scene.gauges[i];
        const std::string name =
            gauge.name.empty() ? std::format("{}{}", name_of(gauge.measure), i) : gauge.name;
        with_type<AnyGauge>(gauge.measure, [&]<class Type>(std::type_identity<Type>) {
            for (int axis = 0; axis < Type::components; ++axis) {
                channels.push_back(
                    {Type::components > 1 ? name + '_' + "xyz"[axis] : name, Type::unit, i, axis});
            }
        });
    }
    return channels;
}

} // namespace tumble
