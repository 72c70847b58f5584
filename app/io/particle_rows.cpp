#include "app/io/particle_rows.hpp"

#include "sim/measure.hpp"

namespace tumble {
namespace {

std::vector<std::pair<Column, Precision>> columns_for(const Particles& particles,
                                                      const Scene& scene) {
    std::vector<std::pair<Column, Precision>> columns{{Column::id, Precision::whole}};
    for (int i = 0; i < 6; ++i) {
        columns.emplace_back(Column::x + i, i < 3 ? Precision::full : Precision::single);
    }
    for (int axis = 0; axis < 3 && scene.simulation.model == Model::grains; ++axis) {
        columns.emplace_back(Column::wx + axis, Precision::single);
    }
    if (particles.extras_are == Extras::liquid) {
        columns.insert(columns.end(),
                       {{Column::density, Precision::full}, {Column::pressure, Precision::single}});
    }
    columns.emplace_back(Column::radius, Precision::single);
    const auto own_mass = [&](const Kind& it) {
        return it.inverse_mass != make_kind(scene, it.radius, it.material, false).inverse_mass;
    };
    if (std::ranges::any_of(particles.kinds, own_mass)) {
        columns.emplace_back(Column::mass, Precision::full);
    }
    if (scene.materials.size() > 1) {
        columns.emplace_back(Column::type, Precision::whole);
    }
    if (std::ranges::any_of(particles.kinds, &Kind::frozen)) {
        columns.emplace_back(Column::frozen, Precision::whole);
    }
    return columns;
}

} // namespace

Rows rows_of(const Particles& particles, const Scene& scene, std::optional<size_t> material) {
    const auto slots = std::make_shared<std::vector<uint32_t>>(id_order(particles));
    if (material) {
        std::erase_if(*slots, [&](uint32_t slot) {
            return particles.kinds[particles.places[slot].kind].material != *material;
        });
    }
    Rows rows;
    rows.size = slots->size();
    rows.columns = columns_for(particles, scene);
    rows.box = {scene.domain.min, scene.domain.max};
    rows.periodic = {scene.domain.is_periodic(0), scene.domain.is_periodic(1),
                     scene.domain.is_periodic(2)};
    std::vector<double> densities;
    densities.reserve(scene.materials.size());
    for (const Material& it : scene.materials) {
        densities.push_back(density_of(scene, it));
    }
    const bool is_liquid = particles.extras_are == Extras::liquid && !particles.kinds.empty();
    rows.at = [&particles, slots, densities,
               law = is_liquid ? std::optional(make_liquid_law(scene, particles.kinds[0].radius))
                               : std::nullopt,
               coordinates = Coordinates::spanning(rows.box.min, rows.box.max)](size_t row) {
        const uint32_t slot = (*slots)[row];
        const glm::dvec3 position = coordinates.to_metres(particles.places[slot].point);
        const Kind& kind = particles.kinds[particles.places[slot].kind];
        Rows::Values values{};
        const auto set = [&](Column column, double value) {
            values[static_cast<size_t>(column)] = value;
        };
        set(Column::id, particles.motions[slot].id);
        for (int axis = 0; axis < 3; ++axis) {
            set(Column::x + axis, position[axis]);
            set(Column::vx + axis, particles.motions[slot].velocity[axis]);
            set(Column::wx + axis, particles.spin(slot)[axis]);
        }
        if (law) {
            set(Column::density, densities[kind.material] * (1.0 + particles.extras[slot].w));
            set(Column::pressure, law->pressure(particles.extras[slot].w));
        }
        set(Column::radius, kind.radius);
        set(Column::mass, 1.0 / kind.inverse_mass);
        set(Column::type, kind.material + 1);
        set(Column::frozen, kind.frozen);
        return values;
    };
    return rows;
}

Rows rows_of(const PointTable& table) {
    Rows rows;
    rows.size = table.size();
    rows.box = table.box.value_or(Bounds{});
    for (size_t i = 0; i < column_count; ++i) {
        if (const auto column = static_cast<Column>(i);
            table.has(column) || (column >= Column::x && column <= Column::z)) {
            rows.columns.emplace_back(column, Precision::full);
        }
    }
    rows.at = [&table](size_t row) {
        Rows::Values values{};
        for (size_t i = 0; i < column_count; ++i) {
            values[i] = table.at(static_cast<Column>(i), row, 1);
        }
        return values;
    };
    return rows;
}

} // namespace tumble
