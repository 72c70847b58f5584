#include "sim/scene/file_fill.hpp"

#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

/// A file's rows as the scene places them.
class PlacedRows {
public:
    PlacedRows(const Scene& scene, size_t position)
        : scene_(&scene), position_(position), fill_(&scene.fills[position]),
          table_(fill_->file.points()), transform_(fill_->file.transform()),
          material_(material_of(scene, position)), radius_(largest_radius(*fill_)),
          copies_(fill_->repeat), by_type_(fill_->material.empty() && scene.materials.size() > 1 &&
                                           table_->has(Column::type)) {
        if (glm::dvec3(copies_) != fill_->repeat) {
            refuse("repeat", "expected three whole numbers");
        }
        if (!radius_ && !table_->has(Column::radius) && table_->size() > 0) {
            refuse("radius", std::format("{} gives no radius or diameter, so the fill needs one, "
                                         "or for a liquid a spacing",
                                         fill_->file.path));
        }
        if (!fill_->frozen_types.values.empty() && !table_->has(Column::type)) {
            refuse("frozen_types", std::format("{} has no types", fill_->file.path));
        }
        pitch_ = find_pitch();
    }

    [[noreturn]] void refuse(std::string_view name, const std::string& problem) const {
        throw ParameterError(std::format("particles.{}.{}", position_, name), problem);
    }
    [[noreturn]] void refuse_row(size_t row, const std::string& problem) const {
        refuse("file", std::format("{}{}: {}", fill_->file.path, table_->place_of(row), problem));
    }

    [[nodiscard]] const PointTable& table() const { return *table_; }
    [[nodiscard]] double copies() const {
        return fill_->repeat.x * fill_->repeat.y * fill_->repeat.z;
    }

    /// Calls `visit(row, copy, position)` for every particle.
    template <class Visit> void for_each(const Visit& visit) const {
        for (uint32_t copy = 0; table_->size() > 0 && copy < copies(); ++copy) {
            const glm::dvec3 shift =
                pitch_ * glm::dvec3(glm::uvec3(copy % copies_.x, copy / copies_.x % copies_.y,
                                               copy / copies_.x / copies_.y));
            for (size_t row = 0; row < table_->size(); ++row) {
                visit(row, copy,
                      wrapped(transform_ * (table_->vector_at(Column::x, row) + shift) +
                              fill_->offset));
            }
        }
    }

    /// Where nothing changes a velocity, it keeps every bit.
    [[nodiscard]] glm::vec3 velocity(size_t row) const {
        const glm::dvec3 own = table_->vector_at(Column::vx, row);
        return transform_ == glm::dmat3(1) && fill_->velocity == glm::dvec3(0)
                   ? own
                   : transform_ * own + fill_->velocity;
    }

    [[nodiscard]] glm::vec4 extra(size_t row) const {
        if (scene_->simulation.model == Model::liquid) {
            const double rest = density_of(*scene_, scene_->materials[kind(row).material]);
            const double strain = table_->at(Column::density, row, rest) / rest - 1;
            if (std::abs(strain) > 0.3) {
                refuse_row(row,
                           std::format("the density is far from the material's, {} kg/m³", rest));
            }
            return {0, 0, 0, strain};
        }
        const glm::dvec3 own = table_->vector_at(Column::wx, row);
        const bool plain = fill_->file.rotation == glm::dvec3(0) && fill_->spin == glm::dvec3(0);
        return {plain ? own : transform_ * own / fill_->file.scale + fill_->spin, 0};
    }

    [[nodiscard]] Kind kind(size_t row) const {
        const double scale = fill_->file.scale;
        const double type = table_->at(Column::type, row);
        if (by_type_ && !(type >= 1 && type <= static_cast<double>(scene_->materials.size()))) {
            refuse_row(row, std::format("type {} is not one of the scene's {} materials, counted "
                                        "from 1; name one material for the whole fill",
                                        type, scene_->materials.size()));
        }
        const size_t material = by_type_ ? static_cast<size_t>(type) - 1 : material_;
        const bool has_own_mass =
            !scene_->materials[material].density && scene_->simulation.model != Model::liquid;
        Kind kind =
            make_kind(*scene_, radius_.value_or(scale * table_->at(Column::radius, row)), material,
                      fill_->frozen || table_->at(Column::frozen, row) != 0 ||
                          std::ranges::count(fill_->frozen_types.values, type) > 0,
                      has_own_mass && table_->has(Column::density)
                          ? std::optional(table_->at(Column::density, row))
                          : std::nullopt);
        if (has_own_mass && !radius_ && table_->has(Column::mass)) {
            kind.inverse_mass =
                static_cast<float>(1 / (table_->at(Column::mass, row) * scale * scale * scale));
        }
        return kind;
    }

private:
    [[nodiscard]] glm::dvec3 wrapped(glm::dvec3 at) const {
        const Domain& domain = scene_->domain;
        for (int axis = 0; axis < 3; ++axis) {
            // One period at most: further out, a wrong scale is likelier than an unwrapped
            // position.
            const double period =
                domain.is_periodic(axis) ? domain.max[axis] - domain.min[axis] : 0;
            at[axis] += at[axis] < domain.min[axis]   ? period
                        : at[axis] > domain.max[axis] ? -period
                                                      : 0;
        }
        return at;
    }

    /// Copies lie one stated cell apart or, where the file states none, just clear of each other.
    [[nodiscard]] glm::dvec3 find_pitch() const {
        Bounds cell = table_->box.value_or(Bounds{});
        for (size_t row = 0; !table_->box && copies() > 1 && row < table_->size(); ++row) {
            cell.add(table_->vector_at(Column::x, row), kind(row).radius / fill_->file.scale);
        }
        return copies() > 1 ? cell.max - cell.min : glm::dvec3(0);
    }

    const Scene* scene_;
    size_t position_;
    const Fill* fill_;
    const PointTable* table_;
    glm::dmat3 transform_;
    size_t material_;
    std::optional<double> radius_;
    glm::uvec3 copies_;
    bool by_type_;
    glm::dvec3 pitch_{0};
};

void check_row(const Scene& scene, const PlacedRows& rows, size_t row, const Kind& kind) {
    const glm::dvec3 extent = scene.domain.max - scene.domain.min;
    const double largest = std::min({extent.x, extent.y, extent.z}) / 2;
    if (!(kind.radius >= smallest_radius(scene.domain) && kind.radius <= largest * (1 + 1e-6))) {
        rows.refuse_row(row, std::format("this domain takes radii from {:.3g} to {:.3g} m, not "
                                         "{:.3g} m; is the scale right?",
                                         smallest_radius(scene.domain), largest, kind.radius));
    }
    if (!(kind.inverse_mass > 0 && std::isfinite(kind.inverse_mass))) {
        rows.refuse_row(row, "the mass or density must be above zero");
    }
    if (!(glm::length(rows.velocity(row)) <= 1e6 && glm::length(rows.extra(row)) <= 1e12)) {
        rows.refuse_row(row,
                        "the speed is above the limit of 1e6 m/s, or the spin above 1e12 rad/s");
    }
}

} // namespace

FillPlan plan_file_fill(const Scene& scene, size_t fill) {
    const PlacedRows rows(scene, fill);
    const double count = rows.copies() * static_cast<double>(rows.table().size());
    if (count > static_cast<double>(max_particles)) {
        rows.refuse("repeat", std::format("that makes {:.3g} particles; the limit is {}", count,
                                          max_particles));
    }
    FillPlan plan;
    plan.fill = fill;
    plan.count = static_cast<uint32_t>(count);
    LimitingKinds limits;
    Bounds bounds;
    rows.for_each([&](size_t row, uint32_t /*copy*/, glm::dvec3 at) {
        const Kind kind = rows.kind(row);
        if (glm::clamp(at, scene.domain.min, scene.domain.max) != at) {
            rows.refuse_row(row, std::format("the particle at [{:.6g}, {:.6g}, {:.6g}] is outside "
                                             "the domain, {} to {}; is the scale right?",
                                             at.x, at.y, at.z, to_text(scene.domain.min),
                                             to_text(scene.domain.max)));
        }
        check_row(scene, rows, row, kind);
        limits.add(kind);
        bounds.add(at, kind.radius);
        plan.top_speed = std::max<double>(plan.top_speed, glm::length(rows.velocity(row)));
    });
    plan.region = {bounds.min, bounds.max};
    plan.kinds = limits.kinds();
    return plan;
}

void add_file_fill(const Scene& scene, const FillPlan& plan, Population& population) {
    const PlacedRows rows(scene, plan.fill);
    const PointTable& table = rows.table();
    const Coordinates coordinates = Coordinates::spanning(scene.domain.min, scene.domain.max);

    // The file's ids are kept if they are all still free; else they follow on, with their gaps.
    double lowest = 0;
    double span = static_cast<double>(table.size());
    if (table.has(Column::id)) {
        const auto [low, high] = std::ranges::minmax(table[Column::id]);
        lowest = low;
        span = high - low + 1;
    }
    const double first = std::max<double>(lowest, population.particles().next_id);
    if (first + span * rows.copies() > max_id + 1.0) {
        rows.refuse("file", std::format("its ids would pass the limit of {}", max_id));
    }

    Kind last{};
    uint32_t number = 0;
    rows.for_each([&](size_t row, uint32_t copy, glm::dvec3 at) {
        if (const Kind kind = rows.kind(row); kind != last) {
            number = population.number_of(kind);
            last = kind;
        }
        const double id =
            first + span * copy + table.at(Column::id, row, static_cast<double>(row)) - lowest;
        population.add(
            {coordinates.to_fixed(at), number},
            {last.frozen != 0 ? glm::vec3(0) : rows.velocity(row), static_cast<uint32_t>(id)},
            last.frozen != 0 ? glm::vec4(0) : rows.extra(row),
            (at - plan.region.min) / (plan.region.max - plan.region.min));
    });
}

} // namespace tumble
