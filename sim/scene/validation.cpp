// The rules that tie a scene's parameters together.
#include "sim/errors.hpp"
#include "sim/gauges/gauges.hpp"
#include "sim/scene/sizes.hpp"
#include "sim/walls/wall_set.hpp"

#include <format>

namespace tumble {
namespace {

/// An entry of a list.
struct Entry {
    const Scene& scene;
    std::string key;

    void refuse_if(bool wrong, std::string_view name, const std::string& problem) const {
        if (wrong) {
            throw ParameterError(std::format("{}.{}", key, name), problem);
        }
    }

    void check_shape(const Shape& shape) const {
        validate_shape(shape, key);
        refuse_if(glm::any(glm::greaterThanEqual(shape.box_min.value_or(scene.domain.min),
                                                 shape.box_max.value_or(scene.domain.max))),
                  shape.box_max ? "box.max" : "box.min",
                  "box.max must be above box.min on every axis");
    }

    void check_source(const Source& source) const {
        check_shape(source);
        find_material(scene, source.material, key + ".material");
        validate_sizes(source, key);
    }

    void check(const Material& /*material*/) const {}

    void check(const PairSettings& pair) const {
        refuse_if(pair.first.empty() || pair.second.empty(), "first",
                  "a pair names two materials, in first and second");
        find_material(scene, pair.first, key + ".first");
        find_material(scene, pair.second, key + ".second");
    }

    void check(const Fill& fill) const {
        check_source(fill);
        if (fill.file.points() != nullptr) {
            refuse_if(fill.count || fill.time || fill.size_ratio != 1 ||
                          !fill.sieve.values.empty() || !fill.inside.empty(),
                      "file",
                      "a file of particles takes no count, time, size_ratio, sieve or inside");
            return;
        }
        refuse_if(!fill.file.path.empty() && fill.file.mesh() == nullptr, "file",
                  "the file has not been read");
        refuse_if(!largest_radius(fill) && !fill.count, "count",
                  "a fill needs a count or a radius, or for a liquid a spacing");
        refuse_if(fill.repeat != glm::dvec3(1), "repeat", "is for a file of particles");
        refuse_if(!fill.frozen_types.values.empty(), "frozen_types",
                  "is for a file of particles; use frozen");
    }

    void check(const Emitter& emitter) const {
        check_source(emitter);
        refuse_if(!largest_radius(emitter), "radius",
                  "an emitter needs a radius, a sieve or a spacing");
        refuse_if(emitter.count_rate && emitter.mass_rate, "mass_rate",
                  "give count_rate or mass_rate, not both");
    }

    void check(const Sink& sink) const {
        check_shape(sink);
        refuse_if(form_of(sink) == Form::domain, "box.min",
                  "a sink needs a box, a sphere, a cylinder or a cone");
    }

    void check(const Wall& wall) const {
        check_shape(wall);
        refuse_if(form_of(wall) == Form::domain, "file",
                  "a wall needs a plane, a box, a sphere, a cylinder, a cone or a file");
        refuse_if(form_of(wall) == Form::file && wall.file.mesh() == nullptr, "file",
                  "expected a mesh: STL or OBJ");
        find_material(scene, wall.material, key + ".material");
        const auto& [rows, width] = wall.keyframes;
        for (size_t i = width; i < rows.size(); i += width) {
            refuse_if(rows[i] <= rows[i - width], "keyframes",
                      "each row's time must be later than the last");
        }
    }

    void check(const Gauge& gauge) const {
        check_shape(gauge);
        // It heads a column, which a spreadsheet must not take for a formula.
        refuse_if(gauge.name.find_first_of(",;\"\t\r\n") != std::string::npos ||
                      gauge.name.find_first_of("=+-@ ") == 0,
                  "name",
                  "must not start with =, +, -, @ or a space, or hold a comma, semicolon or quote");
        validate_gauge(scene, gauge, key);
    }
};

template <class List> void validate_names(const List& list, std::string_view table) {
    for (size_t i = 0; i < list.size(); ++i) {
        const std::string& name = list[i].name;
        const std::string key = std::format("{}.{}.name", table, i);
        if (name.empty()) {
            continue;
        }
        if (name.find_first_not_of("0123456789") == std::string::npos) {
            throw ParameterError(key, "a name of digits alone would read as a position");
        }
        if (&*std::ranges::find_if(list, [&](const auto& it) { return it.name == name; }) !=
            &list[i]) {
            throw ParameterError(key, std::format("{} is already taken", to_text(name)));
        }
    }
}

} // namespace

void validate(const Scene& scene) {
    const Domain& domain = scene.domain;
    if (glm::any(glm::lessThan(domain.max - domain.min, glm::dvec3(1e-6)))) {
        throw ParameterError("domain.max",
                             "must be at least 1e-06 m above domain.min on every axis");
    }
    for (size_t face = 0; face < 6; face += 2) {
        if ((domain.boundary.at(face) == Face::periodic) !=
            (domain.boundary.at(face + 1) == Face::periodic)) {
            throw ParameterError("domain.boundary",
                                 "an axis is periodic at both faces or at neither");
        }
    }
    find_material(scene, domain.material, "domain.material");
    visit_lists(scene, [&](std::string_view name, const auto& list, size_t /*limit*/) {
        validate_names(list, name);
        for (size_t i = 0; i < list.size(); ++i) {
            Entry{scene, std::format("{}.{}", name, i)}.check(list[i]);
        }
    });
}

} // namespace tumble
