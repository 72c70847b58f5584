#include "sim/scene/region.hpp"

namespace tumble {

Bounds Lathe::bounds() const {
    const glm::dvec3 across = glm::sqrt(glm::max(1.0 - axis * axis, 0.0));
    Bounds box;
    for (const double side : {-1, 1}) {
        box.add(from + side * from_radius * across);
        box.add(from + length * axis + side * to_radius * across);
    }
    return box;
}

Region Region::of(const Shape& shape, const Domain& domain, glm::dvec3 offset) {
    const auto turned = [&](glm::dvec3 from, glm::dvec3 to, double from_radius, double to_radius) {
        const Lathe lathe{from + offset, glm::normalize(to - from), glm::distance(from, to),
                          from_radius, to_radius};
        return Region{lathe.bounds().min, lathe.bounds().max, Form::cone, lathe};
    };
    switch (form_of(shape)) {
    case Form::sphere:
        return ball(shape.sphere_centre.value() + offset, shape.sphere_radius.value());
    case Form::cylinder:
        return turned(shape.cylinder_from.value(), shape.cylinder_to.value(),
                      shape.cylinder_radius.value(), shape.cylinder_radius.value());
    case Form::cone:
        return turned(shape.cone_from.value(), shape.cone_to.value(),
                      shape.cone_from_radius.value(), shape.cone_to_radius.value());
    case Form::plane:
        return {domain.min, domain.max};
    case Form::file: {
        Bounds box;
        const glm::dmat3 transform = shape.file.transform();
        for (const glm::vec3 corner : shape.file.mesh()->corners) {
            box.add(transform * glm::dvec3(corner) + offset);
        }
        return {box.min, box.max};
    }
    default:
        return {shape.box_min.value_or(domain.min) + offset,
                shape.box_max.value_or(domain.max) + offset};
    }
}

double Region::volume() const {
    const glm::dvec3 size = glm::max(max - min, 0.0);
    if (form == Form::cone) {
        const double a = side.from_radius;
        const double b = side.to_radius;
        return std::numbers::pi / 3 * side.length * (a * a + a * b + b * b);
    }
    return form == Form::sphere ? sphere_volume(size.x / 2) : size.x * size.y * size.z;
}

} // namespace tumble
