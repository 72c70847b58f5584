#include "sim/scene/surroundings.hpp"

#include "sim/errors.hpp"

#include <algorithm>
#include <format>

namespace tumble {
namespace {

struct Key {
    Form form;
    std::string_view name;
    bool given;
};

std::vector<Key> keys_of(const Shape& it) {
    return {{Form::box, "box.min", it.box_min.has_value()},
            {Form::box, "box.max", it.box_max.has_value()},
            {Form::sphere, "sphere.centre", it.sphere_centre.has_value()},
            {Form::sphere, "sphere.radius", it.sphere_radius.has_value()},
            {Form::cylinder, "cylinder.from", it.cylinder_from.has_value()},
            {Form::cylinder, "cylinder.to", it.cylinder_to.has_value()},
            {Form::cylinder, "cylinder.radius", it.cylinder_radius.has_value()},
            {Form::cone, "cone.from", it.cone_from.has_value()},
            {Form::cone, "cone.to", it.cone_to.has_value()},
            {Form::cone, "cone.from_radius", it.cone_from_radius.has_value()},
            {Form::cone, "cone.to_radius", it.cone_to_radius.has_value()},
            {Form::plane, "plane.point", it.plane_point.has_value()},
            {Form::plane, "plane.normal", it.plane_normal.has_value()},
            {Form::file, "file", !it.file.path.empty()}};
}

} // namespace

Form form_of(const Shape& shape) {
    const std::vector<Key> keys = keys_of(shape);
    const auto first = std::ranges::find(keys, true, &Key::given);
    return first == keys.end() ? Form::domain : first->form;
}

void validate_shape(const Shape& shape, const std::string& prefix) {
    const Form form = form_of(shape);
    const auto refuse = [&](std::string_view name, const std::string& problem) {
        throw ParameterError(std::format("{}.{}", prefix, name), problem);
    };
    for (const Key& key : keys_of(shape)) {
        if (key.given && key.form != form) {
            refuse(key.name,
                   std::format("give a {} or a {}, not both", name_of(form), name_of(key.form)));
        }
    }
    for (const Key& key : keys_of(shape)) {
        if (!key.given && key.form == form && form != Form::box) {
            refuse(key.name, std::format("a {} needs this too", name_of(form)));
        }
    }
    if (form == Form::cylinder && shape.cylinder_from == shape.cylinder_to) {
        refuse("cylinder.to", "must differ from cylinder.from");
    }
    if (form == Form::cone && shape.cone_from == shape.cone_to) {
        refuse("cone.to", "must differ from cone.from");
    }
    if (form == Form::plane && !(glm::length(shape.plane_normal.value()) > 0)) {
        refuse("plane.normal", "must not be zero");
    }
}

} // namespace tumble
