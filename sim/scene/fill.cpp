#include "sim/scene/fill.hpp"

#include "sim/errors.hpp"
#include "sim/grid/hash_grid.hpp"
#include "sim/scene/file_fill.hpp"

#include <format>
#include <unordered_set>

namespace tumble {
namespace {

/// Lets a lattice that fits exactly survive rounding.
constexpr double slack = 1e-9;

double product(glm::dvec3 v) { return v.x * v.y * v.z; }

[[noreturn]] void refuse(const FillPlan& plan, std::string_view name, const std::string& problem) {
    throw ParameterError(std::format("particles.{}.{}", plan.fill, name), problem);
}

glm::dvec3 lattice_shape(const FillPlan& plan) {
    return glm::floor((plan.bounds.max - plan.bounds.min) / (2 * plan.radius) + slack);
}

/// A box is filled from its low corner, and a round region about its middle.
glm::dvec3 first_site(const FillPlan& plan) {
    const glm::dvec3 spare =
        plan.bounds.max - plan.bounds.min - lattice_shape(plan) * (2 * plan.radius);
    return plan.bounds.min + plan.radius + spare * (plan.region.round ? 0.5 : 0.0);
}

/// The lattice sites that spheres are in the way of.
class TakenSites {
public:
    TakenSites(const FillPlan& plan, double margin)
        : first_(first_site(plan)), shape_(lattice_shape(plan)), spacing_(2 * plan.radius),
          clearance_(plan.radius + margin) {}

    void add(glm::dvec3 centre, double radius) {
        const double reach = radius + clearance_;
        const glm::ivec3 low =
            glm::clamp(glm::ceil((centre - reach - first_) / spacing_), glm::dvec3(0), shape_);
        const glm::ivec3 high = glm::clamp(glm::floor((centre + reach - first_) / spacing_),
                                           glm::dvec3(-1), shape_ - 1.0);
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    const glm::dvec3 site = first_ + glm::dvec3(x, y, z) * spacing_;
                    if (glm::distance(site, centre) < reach) {
                        taken_.insert(number_of(site));
                    }
                }
            }
        }
    }

    [[nodiscard]] bool contains(glm::dvec3 site) const {
        return !taken_.empty() && taken_.contains(number_of(site));
    }

private:
    [[nodiscard]] uint64_t number_of(glm::dvec3 site) const {
        const glm::dvec3 at = glm::round((site - first_) / spacing_);
        return static_cast<uint64_t>((at.z * shape_.y + at.y) * shape_.x + at.x);
    }

    glm::dvec3 first_;
    glm::dvec3 shape_;
    double spacing_;
    double clearance_;
    std::unordered_set<uint64_t> taken_;
};

/// Visits up to `limit` free sites, x fastest and y slowest, and returns how many there were.
template <class Visit> uint64_t visit_sites(const FillPlan& plan, uint64_t limit, Visit visit) {
    const glm::uvec3 shape = lattice_shape(plan);
    const double spacing = 2 * plan.radius;
    const double clearance = plan.radius * (1 - 1e3 * slack);
    const glm::dvec3 first = first_site(plan);
    uint64_t found = 0;
    for (uint32_t y = 0; y < shape.y; ++y) {
        for (uint32_t z = 0; z < shape.z; ++z) {
            for (uint32_t x = 0; x < shape.x; ++x) {
                if (found == limit) {
                    return found;
                }
                const glm::dvec3 site = first + glm::dvec3(x, y, z) * spacing;
                const auto blocks = [&](const Region& it) { return it.distance(site) < clearance; };
                if ((!plan.region.round || plan.region.distance(site) <= -clearance) &&
                    std::ranges::none_of(plan.obstacles, blocks)) {
                    visit(site);
                    ++found;
                }
            }
        }
    }
    return found;
}

uint64_t count_sites(const FillPlan& plan, uint64_t limit) {
    if (!plan.region.round && plan.obstacles.empty()) {
        return static_cast<uint64_t>(
            std::min(product(lattice_shape(plan)), static_cast<double>(limit)));
    }
    return visit_sites(plan, limit, [](glm::dvec3 /*site*/) {});
}

/// Shrinks the spheres until `count` of them fit.
void choose_radius(FillPlan& plan, uint64_t count) {
    const glm::dvec3 size = plan.bounds.max - plan.bounds.min;
    const auto wanted = static_cast<double>(count);
    plan.radius = std::min({std::cbrt(product(size) / wanted), size.x, size.y, size.z}) / 2;
    // A region with under a fiftieth of its room free is taken to be a mistake.
    const double most_sites = 50 * std::max(wanted, product(lattice_shape(plan))) + 1e5;
    double too_large = plan.radius;
    for (uint64_t found = count_sites(plan, count); found < count;
         found = count_sites(plan, count)) {
        too_large = plan.radius;
        plan.radius *= std::clamp(std::cbrt(static_cast<double>(found) / wanted), 0.8, 0.99);
        if (product(lattice_shape(plan)) > most_sites) {
            refuse(plan, "count", "the ball and earlier fills leave no room in this region");
        }
    }
    double fits = plan.radius;
    while (too_large > 1.002 * fits) {
        plan.radius = (fits + too_large) / 2;
        (count_sites(plan, count) == count ? fits : too_large) = plan.radius;
    }
    plan.radius = fits;
}

void check_radius(const Scene& scene, const FillPlan& plan) {
    const double smallest = smallest_radius(scene.domain);
    if (plan.radius < smallest) {
        refuse(plan, scene.fills[plan.fill].radius ? "radius" : "count",
               std::format("a radius of {:.3g} m is below the limit of {:.3g} m for this domain",
                           plan.radius, smallest));
    }
}

void size_fill(const Scene& scene, FillPlan& plan) {
    const Fill& fill = scene.fills[plan.fill];
    if (!fill.radius) {
        plan.count = static_cast<uint32_t>(fill.count.value_or(0));
        choose_radius(plan, plan.count);
        check_radius(scene, plan);
        return;
    }
    plan.radius = *fill.radius;
    check_radius(scene, plan);
    const double sites = product(lattice_shape(plan));
    const bool searched = !fill.count || plan.region.round || !plan.obstacles.empty();
    if (searched && sites > static_cast<double>(max_particles)) {
        refuse(plan, "radius",
               std::format("the region holds about {:.3g} such spheres; the limit is {}", sites,
                           max_particles));
    }
    plan.count = static_cast<uint32_t>(count_sites(plan, fill.count.value_or(max_particles)));
    if (fill.count && plan.count < *fill.count) {
        refuse(plan, "count",
               std::format("only {} spheres of radius {} m fit; with radius = \"auto\" the size "
                           "follows the count",
                           plan.count, plan.radius));
    }
    if (plan.count == 0) {
        refuse(plan, "radius", "not one sphere of this size fits in the free part of the region");
    }
}

} // namespace

double smallest_radius(const Domain& domain) {
    const glm::dvec3 extent = domain.max - domain.min;
    return std::max(std::max({extent.x, extent.y, extent.z}) / (2.0 * max_cells_per_axis), 1e-6);
}

FillPlan plan_fill(const Scene& scene, size_t fill, const std::vector<Region>& taken) {
    if (!scene.fills[fill].file.path.empty()) {
        return plan_file_fill(scene, fill);
    }
    FillPlan plan;
    plan.fill = fill;
    plan.region = Region::of(scene.fills[fill], scene.domain);
    plan.bounds = {glm::max(plan.region.min, scene.domain.min),
                   glm::min(plan.region.max, scene.domain.max)};
    if (!plan.region.bounds_overlap({scene.domain.min, scene.domain.max})) {
        refuse(plan, plan.region.round ? "sphere.centre" : "box.min",
               "the region lies outside the domain");
    }
    std::ranges::copy_if(taken, std::back_inserter(plan.obstacles),
                         [&](const Region& it) { return it.bounds_overlap(plan.bounds); });
    size_fill(scene, plan);
    const size_t material = material_of(scene, fill);
    plan.kinds = {make_kind(plan.radius,
                            scene.materials[material].density.value_or(default_density), material,
                            scene.fills[fill].frozen)};
    return plan;
}

std::vector<FillPlan> plan_fills(const Scene& scene) {
    std::vector<Region> taken;
    if (const Body ball = ball_target(scene, 0); ball.radius > 0) {
        taken.push_back(Region::ball(ball.centre, ball.radius));
    }
    std::vector<FillPlan> plans;
    int64_t total = 0;
    for (size_t i = 0; i < scene.fills.size(); ++i) {
        if (scene.fills[i].count == 0) {
            continue;
        }
        if (scene.fills[i].time) {
            plans.push_back(plan_fill(scene, i));
        } else {
            plans.push_back(plan_fill(scene, i, taken));
            taken.push_back(plans.back().region);
        }
        total += plans.back().count;
        if (total > max_particles) {
            refuse(plans.back(), "count",
                   std::format("the fills add up to over {}", max_particles));
        }
    }
    return plans;
}

void add_fill(const Scene& scene, const FillPlan& plan, const Body& ball, Population& population) {
    const Fill& fill = scene.fills[plan.fill];
    if (!fill.file.path.empty()) {
        add_file_fill(scene, plan, population);
        return;
    }
    const Particles& particles = population.particles();
    const Coordinates coordinates = Coordinates::spanning(scene.domain.min, scene.domain.max);
    const auto seed = static_cast<uint32_t>(scene.simulation.seed);
    const uint32_t kind = population.number_of(plan.kinds.front());
    if (plan.count > max_id - particles.next_id) {
        refuse(plan, "count", std::format("the ids would pass the limit of {}", max_id));
    }

    TakenSites taken(plan, std::sqrt(3.0) * fill.jitter * plan.radius);
    if (fill.time) {
        if (ball.radius > 0) {
            taken.add(ball.centre, ball.radius);
        }
        for (const Place& place : particles.places) {
            taken.add(coordinates.to_metres(place.point), particles.kinds[place.kind].radius);
        }
    }

    visit_sites(plan, plan.count, [&](glm::dvec3 site) {
        if (taken.contains(site)) {
            return;
        }
        const uint32_t id = particles.next_id;
        const glm::dvec3 jitter = glm::dvec3(random_vector(seed, id)) * (fill.jitter * plan.radius);
        const glm::dvec3 position = glm::clamp(site + jitter, scene.domain.min + plan.radius,
                                               scene.domain.max - plan.radius);
        population.add({coordinates.to_fixed(position), kind}, {fill.velocity, id}, {},
                       (site - plan.bounds.min) / (plan.bounds.max - plan.bounds.min));
    });
}

} // namespace tumble
