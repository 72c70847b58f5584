#include "sim/simulation.hpp"

#include "sim/errors.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/spheres/time_step.hpp"

#include <format>

namespace tumble {
namespace {

void check_memory(const Device& device, uint32_t particles) {
    const uint64_t needed = particles * solver_bytes_per_particle;
    if (const std::optional<uint64_t> free = device.free_bytes(); free && needed > *free) {
        throw InputError(std::format(
            "{} particles need {:.1f} GB, but there are {:.1f} GB on {}; about {} would fit",
            particles, static_cast<double>(needed) / 1e9, static_cast<double>(*free) / 1e9,
            device.name(), *free / solver_bytes_per_particle));
    }
}

} // namespace

ScenePlan plan_scene(const Scene& scene) {
    validate(scene);
    ScenePlan plan{plan_fills(scene), {}, 0};
    for (const FillPlan& fill : plan.fills) {
        plan.kinds.push_back(kind_of(scene, fill));
        plan.particles += fill.count;
    }
    choose_steps_per_frame(scene, plan.kinds);
    return plan;
}

Simulation::Simulation(Device& device, Scene scene)
    : scene_(std::move(scene)),
      coordinates_(Coordinates::spanning(scene_.domain.min, scene_.domain.max)),
      ball_(ball_target(scene_, 0)) {
    const ScenePlan plan = plan_scene(scene_);
    check_memory(device, plan.particles);
    Particles particles;
    particles.places.reserve(plan.particles);
    particles.motions.reserve(plan.particles);
    origins_.reserve(plan.particles);
    for (const FillPlan& fill : plan.fills) {
        add_fill(scene_, fill, particles, origins_);
    }
    kinds_ = particles.kinds;
    steps_per_frame_ = choose_steps_per_frame(scene_, kinds_);
    solver_ = make_solver(device, {&particles, coordinates_});
}

double Simulation::time() const {
    return (frame_ + static_cast<double>(step_in_frame_) / steps_per_frame_) *
           scene_.simulation.frame_time;
}

glm::vec2 Simulation::radii() const {
    if (kinds_.empty()) {
        return glm::vec2(static_cast<float>(glm::length(coordinates_.extent()) / 100));
    }
    const auto [smallest, largest] = std::ranges::minmax(kinds_, {}, &Kind::radius);
    return {smallest.radius, largest.radius};
}

void Simulation::set(std::string_view key, const Value& value) {
    Scene changed = scene_;
    const std::vector<Parameter> table = parameters(changed);
    const Parameter& parameter = find_parameter(table, key);
    if (parameter.spec.effect == Effect::restart) {
        throw ParameterError(parameter.key, "cannot change while the simulation runs");
    }
    if (step_in_frame_ != 0) {
        throw std::logic_error("parameters change between frames only");
    }
    parameter.set(value);
    steps_per_frame_ = choose_steps_per_frame(changed, kinds_);
    scene_ = std::move(changed);
}

Path Simulation::path_between(const Body& from, const Body& to) const {
    const double frame_time = scene_.simulation.frame_time;
    const glm::dvec3 start = from.radius > 0 ? from.centre : to.centre;
    return {start - coordinates_.centre, static_cast<float>(from.radius),
            (to.centre - start) / frame_time,
            static_cast<float>((to.radius - from.radius) / frame_time)};
}

void Simulation::step(uint32_t count, SortChoice sort) {
    const double frame_time = scene_.simulation.frame_time;
    const Body ball = approach(ball_, ball_target(scene_, (frame_ + 1.0) * frame_time),
                               scene_.ball.max_speed * frame_time);
    count = std::min(count, steps_left_in_frame());
    solver_->step(make_law(scene_, time_step()), {path_between(ball_, ball), step_in_frame_, frame_},
                  count, sort.value_or(SortMethod::incremental));
    steps_ += count;
    step_in_frame_ += count;
    if (step_in_frame_ == steps_per_frame_) {
        step_in_frame_ = 0;
        ++frame_;
        ball_ = ball;
    }
}

void Simulation::check_stability(uint32_t frames) const {
    if (const std::optional<uint32_t> frame = solver_->unstable_frame(); frame && *frame < frames) {
        throw InstabilityError(std::format(
            "the run became unstable after t = {:.6g} s: a sphere moved more than its diameter in "
            "one step of {:.3g} s; set simulation.time_step to {:.2g} or less",
            *frame * scene_.simulation.frame_time, time_step(), time_step() / 2));
    }
}

Particles Simulation::download() {
    Particles particles = solver_->download();
    check_stability();
    return particles;
}

} // namespace tumble
