#include "sim/scene/fill.hpp"

#include "sim/errors.hpp"
#include "sim/grid/hash_grid.hpp"
#include "sim/scene/file_fill.hpp"

#include <format>
#include <unordered_set>

namespace tumble {
namespace {

/// Sizes within this ratio share one lattice. A wider spread would leave that nearly empty, so it
/// is placed in bands, from the largest down, each at random among the places that are still free.
constexpr double narrow_spread = 1.6;
constexpr double band_ratio = 1.25;
constexpr double banded_packing = 0.25;

std::string key_of(const FillPlan& plan) { return std::format("particles.{}", plan.fill); }

[[noreturn]] void refuse(const FillPlan& plan, std::string_view name, const std::string& problem) {
    throw ParameterError(std::format("{}.{}", key_of(plan), name), problem);
}

bool is_banded(const Sizes& sizes) {
    return sizes.radii.front() > narrow_spread * sizes.radii.back();
}

/// How many fit if the largest has this radius, counting no further than the limit.
uint64_t capacity(const FillPlan& plan, const Fill& fill, double radius, uint64_t limit) {
    const Lattice lattice = plan.room.lattice(radius);
    const Sizes sizes = Sizes::of(fill, radius);
    if (!is_banded(sizes)) {
        return plan.room.count_sites(lattice, limit);
    }
    const double volume = static_cast<double>(plan.room.count_sites(lattice, max_particles)) *
                          std::pow(2 * radius, 3);
    return static_cast<uint64_t>(
        std::min(banded_packing * volume / sizes.mean_volume(), static_cast<double>(limit)));
}

/// Shrinks the spheres until `count` of them fit.
double choose_radius(const FillPlan& plan, const Fill& fill, uint64_t count) {
    const Region& bounds = plan.room.bounds();
    const glm::dvec3 size = bounds.max - bounds.min;
    const auto wanted = static_cast<double>(count);
    const double allowance = is_banded(Sizes::of(fill, 1)) ? fill.size_ratio : 1;
    double radius = std::min({allowance * std::cbrt(size.x * size.y * size.z / wanted), size.x,
                              size.y, size.z}) /
                    2;
    // A region with under a fiftieth of its room free is taken to be a mistake.
    const double most_sites = 50 * std::max(wanted, plan.room.lattice(radius).size()) + 1e5;
    double too_large = radius;
    for (uint64_t found = capacity(plan, fill, radius, count); found < count;
         found = capacity(plan, fill, radius, count)) {
        too_large = radius;
        radius *= std::clamp(std::cbrt(static_cast<double>(found) / wanted), 0.8, 0.99);
        if (plan.room.lattice(radius).size() > most_sites) {
            refuse(plan, "count", "walls, the ball and earlier fills leave no room in this region");
        }
    }
    while (too_large > 1.002 * radius) {
        const double between = (radius + too_large) / 2;
        (capacity(plan, fill, between, count) == count ? radius : too_large) = between;
    }
    return radius;
}

void size_fill(const Scene& scene, FillPlan& plan) {
    const Fill& fill = scene.fills[plan.fill];
    const std::optional<double> given = largest_radius(fill);
    plan.radius = given ? *given : choose_radius(plan, fill, fill.count.value());
    plan.sizes = Sizes::of(fill, plan.radius);
    check_sizes(scene.domain, plan.sizes, key_of(plan) + (given ? ".radius" : ".count"));
    const double sites =
        plan.room.lattice(is_banded(plan.sizes) ? plan.sizes.radii.back() : plan.radius).size();
    const bool searched = !fill.count || !plan.room.is_plain() || is_banded(plan.sizes);
    if (given && searched && sites > static_cast<double>(max_particles)) {
        refuse(plan, "radius",
               std::format("the region holds about {:.3g} such spheres; the limit is {}", sites,
                           max_particles));
    }
    plan.count = static_cast<uint32_t>(
        given ? capacity(plan, fill, plan.radius, fill.count.value_or(max_particles))
              : fill.count.value());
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

class Filler {
public:
    Filler(const Scene& scene, const FillPlan& plan, const Body& ball, Population& population)
        : scene_(&scene), plan_(&plan), fill_(&scene.fills[plan.fill]), ball_(ball),
          population_(&population),
          coordinates_(Coordinates::spanning(scene.domain.min, scene.domain.max)),
          first_in_the_way_(fill_->time ? 0 : population.particles().size()) {
        for (const Kind& kind : kinds_of(scene, *fill_, key_of(plan), plan.sizes, fill_->frozen)) {
            kinds_.push_back(population.number_of(kind));
        }
    }

    void add_on_one_lattice() {
        const Lattice lattice = plan_->room.lattice(plan_->radius);
        const Taken taken = find_taken(lattice);
        plan_->room.visit_sites(lattice, plan_->count, [&](glm::uvec3 at) {
            if (taken.empty() || !taken.contains(lattice.number(at))) {
                add(lattice, at, plan_->sizes.pick(size_share(*scene_, next_id())));
            }
        });
    }

    void add_in_bands() {
        const Sizes& sizes = plan_->sizes;
        for (size_t first = 0, end = 0; first < sizes.radii.size(); first = end) {
            while (end < sizes.radii.size() && sizes.radii[end] * band_ratio > sizes.radii[first]) {
                ++end;
            }
            add_band(first, end);
        }
    }

private:
    using Taken = std::unordered_set<uint64_t>;

    [[nodiscard]] uint32_t next_id() const { return population_->particles().next_id; }

    template <class Visit> void visit_covered(const Lattice& lattice, const Visit& visit) const {
        const Particles& particles = population_->particles();
        if (fill_->time && ball_.radius > 0) {
            lattice.visit_covered(ball_.centre, ball_.radius, visit);
        }
        for (const Place& place : std::span(particles.places).subspan(first_in_the_way_)) {
            lattice.visit_covered(coordinates_.to_metres(place.point),
                                  particles.kinds[place.kind].radius, visit);
        }
    }

    [[nodiscard]] Taken find_taken(const Lattice& lattice) const {
        Taken taken;
        visit_covered(lattice, [&](uint64_t number) { taken.insert(number); });
        return taken;
    }

    /// Each size gets its exact share, and each free site an equal chance.
    void add_band(size_t first, size_t end) {
        const Sizes& sizes = plan_->sizes;
        const auto rank_of = [&](size_t number) {
            return std::llround(sizes.share_before(number) * plan_->count);
        };
        const int64_t wanted = rank_of(end) - rank_of(first);
        if (wanted == 0) {
            return;
        }
        const Lattice lattice = plan_->room.lattice(sizes.radii[first]);
        std::vector<bool> taken(static_cast<size_t>(lattice.size()));
        visit_covered(lattice, [&](uint64_t number) { taken[number] = true; });
        std::vector<glm::uvec3> free;
        plan_->room.draw_sites(
            lattice, next_id(), static_cast<double>(wanted),
            [&](uint64_t number) -> bool { return taken[number]; },
            [&](glm::uvec3 at) {
                free.push_back(at);
                return std::ssize(free) < wanted;
            });
        if (std::ssize(free) < wanted && !fill_->time) {
            refuse(*plan_, "count",
                   std::format("the region is too narrow for {} spheres of these sizes; "
                               "give a lower count",
                               plan_->count));
        }
        for (size_t i = 0; i < free.size(); ++i) {
            const double share =
                (static_cast<double>(rank_of(first)) + static_cast<double>(i) + 0.5) / plan_->count;
            add(lattice, free[i], std::clamp(sizes.pick(share), first, end - 1));
        }
    }

    void add(const Lattice& lattice, glm::uvec3 at, size_t size) {
        const Region& bounds = plan_->room.bounds();
        const glm::dvec3 position =
            plan_->room.position(lattice, at, plan_->sizes.radii[size], next_id());
        population_->add({coordinates_.to_fixed(position), kinds_[size]},
                         {fill_->frozen ? glm::dvec3(0) : fill_->velocity, next_id()},
                         glm::vec4(fill_->frozen ? glm::dvec3(0) : fill_->spin, 0),
                         (lattice.site(at) - bounds.min) / (bounds.max - bounds.min));
    }

    const Scene* scene_;
    const FillPlan* plan_;
    const Fill* fill_;
    Body ball_;
    Population* population_;
    Coordinates coordinates_;
    size_t first_in_the_way_; ///< The particles before this one lie in regions that are left empty.
    std::vector<uint32_t> kinds_;
};

} // namespace

double smallest_radius(const Domain& domain) {
    const glm::dvec3 extent = domain.max - domain.min;
    return std::max(std::max({extent.x, extent.y, extent.z}) / (2.0 * max_cells_per_axis), 1e-6);
}

void check_sizes(const Domain& domain, const Sizes& sizes, const std::string& key) {
    if (sizes.radii.back() < smallest_radius(domain)) {
        throw ParameterError(
            key, std::format("a radius of {:.3g} m is below the limit of {:.3g} m for this domain",
                             sizes.radii.back(), smallest_radius(domain)));
    }
}

std::vector<Kind> kinds_of(const Scene& scene, const Source& source, const std::string& key,
                           const Sizes& sizes, bool frozen) {
    const size_t material = find_material(scene, source.material, key + ".material");
    std::vector<Kind> kinds;
    kinds.reserve(sizes.radii.size());
    for (const double radius : sizes.radii) {
        kinds.push_back(make_kind(scene, radius, material, frozen));
    }
    return kinds;
}

double size_share(const Scene& scene, uint32_t id) {
    return (random_vector(~static_cast<uint32_t>(scene.simulation.seed), id).x + 1.0) / 2;
}

FillPlan plan_fill(const Scene& scene, size_t fill, const WallSet& walls,
                   const std::vector<WallState>& states, uint32_t frame,
                   std::span<const Region> taken) {
    const Fill& source = scene.fills[fill];
    if (source.file.points() != nullptr) {
        return plan_file_fill(scene, fill);
    }
    FillPlan plan;
    plan.fill = fill;
    plan.room = Room(scene, source, key_of(plan), walls, states, frame, taken);
    plan.region = plan.room.region().form == Form::box ? plan.room.bounds() : plan.room.region();
    if (!glm::all(glm::lessThan(plan.room.bounds().min, plan.room.bounds().max))) {
        refuse(plan, plan.region.form == Form::sphere ? "sphere.centre" : "box.min",
               source.inside.empty()
                   ? "the region lies outside the domain"
                   : "the region lies outside the domain, or the wall that it is to be inside");
    }
    size_fill(scene, plan);
    plan.kinds = limiting_kinds(kinds_of(scene, source, key_of(plan), plan.sizes, source.frozen));
    return plan;
}

std::vector<FillPlan> plan_fills(const Scene& scene, const WallSet& walls) {
    std::vector<Region> taken;
    if (const Body ball = ball_target(scene, 0); ball.radius > 0) {
        taken.push_back(Region::ball(ball.centre, ball.radius));
    }
    std::vector<FillPlan> plans;
    int64_t total = 0;
    for (size_t i = 0; i < scene.fills.size(); ++i) {
        const Fill& fill = scene.fills[i];
        if (fill.count == 0) {
            continue;
        }
        const auto frame =
            static_cast<uint32_t>(std::min(frame_at(scene, fill.time.value_or(0)), 4e9));
        plans.push_back(plan_fill(scene, i, walls, starting_walls(scene), frame,
                                  std::span(taken).first(fill.time ? 0 : taken.size())));
        if (!fill.time) {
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
    if (scene.fills[plan.fill].file.points() != nullptr) {
        add_file_fill(scene, plan, population);
        return;
    }
    if (plan.count > max_id - population.particles().next_id) {
        refuse(plan, "count", std::format("the ids would pass the limit of {}", max_id));
    }
    Filler filler(scene, plan, ball, population);
    if (is_banded(plan.sizes)) {
        filler.add_in_bands();
    } else {
        filler.add_on_one_lattice();
    }
}

} // namespace tumble
