#include "sim/simulation.hpp"

#include "sim/errors.hpp"
#include "sim/spheres/time_step.hpp"

#include <format>

namespace tumble {
namespace {

void check_memory(const Device& device, uint64_t particles) {
    const uint64_t needed = particles * solver_bytes_per_particle + solver_fixed_bytes;
    if (const std::optional<uint64_t> free = device.free_bytes(); free && needed > *free) {
        throw InputError(std::format(
            "{} particles need {:.1f} GB, but there are {:.1f} GB on {}; about {} would fit",
            particles, static_cast<double>(needed) / 1e9, static_cast<double>(*free) / 1e9,
            device.name(), *free / solver_bytes_per_particle));
    }
}

} // namespace

void play_events(const Scene& script, Moment& moment) {
    const auto is_due = [&](size_t event) {
        return event < script.events.size() &&
               frame_at(script, script.events[event].time) <= moment.frame;
    };
    if (is_due(moment.events_done)) {
        const std::vector<Parameter> table = parameters(moment.scene);
        for (; is_due(moment.events_done); ++moment.events_done) {
            const Event& event = script.events[moment.events_done];
            find_live_parameter(table, event.key).set(event.value);
        }
    }
}

Simulation::Simulation(Device& device, const Scene& scene)
    : device_(&device), script_(scene),
      coordinates_(Coordinates::spanning(scene.domain.min, scene.domain.max)) {
    const ScenePlan plan = plan_scene(scene);
    check_memory(device, plan.particles);
    for (Event& event : script_.events) {
        event.improvised = false;
    }
    script_.imported_speed = plan.imported_speed;
    now_.scene = without_events(script_);
    now_.ball = ball_target(scene, 0);

    Particles particles;
    particles.places.reserve(plan.particles);
    particles.motions.reserve(plan.particles);
    origins_.reserve(plan.particles);
    Population population(particles, origins_);
    for (const FillPlan& fill : plan.fills) {
        if (!scene.fills[fill.fill].time) {
            add_fill(scene, fill, now_.ball, population);
        }
    }
    take_particles(particles);
    begin_frame();
}

Simulation::Simulation(Device& device, SavedRun saved)
    : device_(&device), script_(std::move(saved.script)), now_(std::move(saved.moment)),
      coordinates_(Coordinates::spanning(script_.domain.min, script_.domain.max)),
      origins_(std::move(saved.origins)) {
    check_memory(device, saved.particles.size());
    take_particles(saved.particles);
    steps_per_frame_ = choose_steps_per_frame(scene(), now_.kinds);
}

void Simulation::take_particles(const Particles& particles) {
    solver_ = make_solver(*device_, {&particles, coordinates_});
    now_.particles = particles.size();
    now_.next_id = particles.next_id;
    now_.kind_count = particles.kinds.size();
    now_.kinds = limiting_kinds(particles.kinds);
    kinds_ = particles.kinds;
}

void Simulation::add_fills(const Scene& scene, const std::vector<FillPlan>& fills) {
    Particles particles = download();
    Population population(particles, origins_);
    for (const FillPlan& fill : fills) {
        add_fill(scene, fill, now_.ball, population);
    }
    take_particles(particles);
}

/// Whatever the script has for this boundary.
void Simulation::begin_frame() {
    play_events(script_, now_);
    std::vector<FillPlan> due;
    for (size_t i = 0; i < scene().fills.size(); ++i) {
        const Fill& fill = scene().fills[i];
        if (fill.time && fill.count != 0 && frame_at(script_, *fill.time) == frame()) {
            due.push_back(plan_fill(scene(), i));
        }
    }
    if (!due.empty()) {
        add_fills(scene(), due);
    }
    steps_per_frame_ = choose_steps_per_frame(scene(), now_.kinds);
}

void Simulation::forget_future() {
    if (std::exchange(has_future_, false)) {
        std::vector<Event>& events = script_.events;
        const auto future = events.begin() + static_cast<std::ptrdiff_t>(now_.events_done);
        events.erase(std::remove_if(future, events.end(), [](auto& it) { return it.improvised; }),
                     events.end());
        script_.fills.resize(scene().fills.size());
    }
}

const Scene& Simulation::script() {
    forget_future();
    return script_;
}

double Simulation::time() const {
    return (frame() + static_cast<double>(now_.step_in_frame) / steps_per_frame_) *
           scene().simulation.frame_time;
}

glm::vec2 Simulation::radii() const {
    if (now_.kinds.empty()) {
        return glm::vec2(static_cast<float>(glm::length(coordinates_.extent()) / 100));
    }
    const auto [smallest, largest] = std::ranges::minmax(now_.kinds, {}, &Kind::radius);
    return {smallest.radius, largest.radius};
}

void Simulation::set(const Changes& changes) {
    const bool at_boundary = now_.step_in_frame == 0;
    const double when = (frame() + (at_boundary ? 0 : 1)) * scene().simulation.frame_time;
    Scene changed = scene();
    const std::vector<Parameter> table = parameters(changed);
    std::vector<Event> events;
    for (const auto& [key, value] : changes) {
        const Parameter& parameter = find_live_parameter(table, key);
        if (Value checked = parameter.checked(value); checked != parameter.get()) {
            parameter.store(checked);
            events.push_back({when, parameter.key, std::move(checked), true});
        }
    }
    const uint32_t steps_per_frame = choose_steps_per_frame(changed, now_.kinds);

    forget_future();
    const auto later =
        std::ranges::upper_bound(script_.events, frame_at(script_, when), {},
                                 [&](const Event& it) { return frame_at(script_, it.time); });
    script_.events.insert(later, events.begin(), events.end());
    if (at_boundary) {
        now_.events_done += events.size();
        now_.scene = std::move(changed);
        steps_per_frame_ = steps_per_frame;
    }
}

void Simulation::drop(Fill fill) {
    if (now_.step_in_frame != 0) {
        throw std::logic_error("spheres are dropped between frames only");
    }
    if (scene().fills.size() == max_fills) {
        throw InputError(std::format("a scene holds at most {} fills and drops", max_fills));
    }
    fill.time = time();
    Scene changed = scene();
    changed.fills.push_back(fill);
    validate(changed);
    const FillPlan plan = plan_fill(changed, changed.fills.size() - 1);
    std::vector<Kind> kinds = now_.kinds;
    kinds.insert(kinds.end(), plan.kinds.begin(), plan.kinds.end());
    const uint32_t steps_per_frame = choose_steps_per_frame(changed, kinds);
    check_memory(*device_, uint64_t{size()} + plan.count);

    forget_future();
    add_fills(changed, {plan});
    script_.fills.push_back(std::move(fill));
    now_.scene = std::move(changed);
    steps_per_frame_ = steps_per_frame;
}

Path Simulation::path_between(const Body& from, const Body& to) const {
    const double frame_time = scene().simulation.frame_time;
    const glm::dvec3 start = from.radius > 0 ? from.centre : to.centre;
    return {start - coordinates_.centre, static_cast<float>(from.radius),
            (to.centre - start) / frame_time,
            static_cast<float>((to.radius - from.radius) / frame_time)};
}

void Simulation::step(uint32_t count, SortChoice sort) {
    forget_future();
    const Body ball = next_ball(scene(), now_.ball, frame());
    const Body tool = next_tool(scene(), now_.tool);
    StepInputs inputs{
        .ball = path_between(now_.ball, ball),
        .tool = path_between(now_.tool, tool),
        .tool_law = {scene().tool.mode, static_cast<float>(scene().tool.speed),
                     static_cast<float>(std::min(scene().tool.strength, 0.2 / time_step()))},
        .first_step = now_.step_in_frame,
        .frame = frame()};
    inputs.tool.radius = static_cast<float>(tool.radius);

    count = std::min(count, steps_left_in_frame());
    solver_->step(make_law(scene(), time_step()), inputs, count,
                  sort.value_or(SortMethod::incremental));
    now_.steps += count;
    now_.step_in_frame += count;
    if (now_.step_in_frame == steps_per_frame_) {
        now_.step_in_frame = 0;
        ++now_.frame;
        now_.ball = ball;
        now_.tool = tool;
        begin_frame();
    }
}

void Simulation::check_stability(uint32_t frames) const {
    if (const std::optional<uint32_t> frame = solver_->unstable_frame(); frame && *frame < frames) {
        throw InstabilityError(std::format(
            "the run became unstable after t = {:.6g} s: a sphere moved more than its diameter in "
            "one step of {:.3g} s; set simulation.time_step to {:.2g} or less",
            *frame * scene().simulation.frame_time, time_step(),
            std::min(time_step() / 2, automatic_step(scene(), now_.kinds))));
    }
}

Particles Simulation::download() {
    Particles particles = solver_->download();
    particles.next_id = now_.next_id;
    check_stability();
    return particles;
}

SavedRun Simulation::save() {
    if (now_.step_in_frame != 0) {
        throw std::logic_error("a run is saved between frames only");
    }
    SavedRun saved{script(), now_, download(), origins_};
    saved.origins.resize(std::min<size_t>(origins_.size(), now_.next_id));
    return saved;
}

void Simulation::return_to(const Moment& moment, const StateBuffers& state) {
    if (moment.particles != size() || moment.kind_count != now_.kind_count) {
        Particles particles{std::vector<Place>(moment.particles),
                            std::vector<Motion>(moment.particles), kinds_};
        particles.kinds.resize(moment.kind_count);
        device_->download(particles.places.data(), state.places, moment.particles * sizeof(Place));
        device_->download(particles.motions.data(), state.motions,
                          moment.particles * sizeof(Motion));
        solver_ = make_solver(*device_, {&particles, coordinates_});
    } else {
        solver_->load(state);
    }
    now_ = moment;
    steps_per_frame_ = choose_steps_per_frame(scene(), now_.kinds);
    has_future_ = true;
}

} // namespace tumble
