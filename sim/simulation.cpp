#include "sim/simulation.hpp"

#include "sim/device/cpu_device.hpp"
#include "sim/errors.hpp"
#include "sim/models.hpp"

#include <format>

namespace tumble {
namespace {

void check_memory(const Device& device, const Scene& scene, std::span<const Kind> kinds,
                  uint64_t particles) {
    const auto check = [&](std::optional<uint64_t> free, uint64_t each, const std::string& where) {
        if (const uint64_t needed = particles * each + solver_fixed_bytes; free && needed > *free) {
            throw InputError(std::format(
                "{} particles need {:.1f} GB, but there are {:.1f} GB on {}; about {} would fit",
                particles, static_cast<double>(needed) / 1e9, static_cast<double>(*free) / 1e9,
                where, *free / each));
        }
    };
    const bool plain = is_plain(scene, kinds);
    check(device.free_bytes(),
          plain ? solver_bytes_per_particle : traits_of(scene).bytes_per_particle, device.name());
    // The host makes the particles, and holds a copy of them for each output.
    check(host_bytes(), plain ? 80 : 240, "the host");
}

ScenePlan checked_plan(const Device& device, const Scene& scene,
                       const std::function<void(uint32_t)>& check_count) {
    ScenePlan plan = plan_scene(scene);
    check_memory(device, scene, plan.kinds, plan.particles);
    if (check_count) {
        check_count(plan.particles);
    }
    return plan;
}

/// Drops must not change the walls, so the smallest particle of the other sources decides.
WallSet coarsened_for(ScenePlan plan, const Scene& scene) {
    std::erase_if(plan.fills,
                  [&](const FillPlan& it) { return scene.fills[it.fill].time.has_value(); });
    double smallest = INFINITY;
    for (const FillPlan& fill : plan.fills) {
        for (const Kind& kind : fill.kinds) {
            smallest = std::min<double>(smallest, kind.radius);
        }
    }
    for (const EmitterPlan& emitter : plan.emitters) {
        smallest = std::min(smallest, emitter.sizes.radii.back());
    }
    return std::isfinite(smallest) ? plan.walls.coarsened(smallest) : plan.walls;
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

Simulation::Simulation(Device& device, const Scene& scene, ScenePlan plan)
    : device_(&device), script_(scene),
      coordinates_(Coordinates::spanning(scene.domain.min, scene.domain.max)), walls_(plan.walls),
      touched_walls_(coarsened_for(plan, scene)) {
    for (Event& event : script_.events) {
        event.improvised = false;
    }
    script_.imported_speed = plan.imported_speed;
    now_.scene = without_events(script_);
    now_.ball = ball_target(scene, 0);
    now_.walls = starting_walls(scene);
    now_.emitters.resize(scene.emitters.size());
    now_.readings.resize(scene.gauges.size());

    Particles particles;
    particles.extras_are = traits_of(scene).extras;
    particles.places.reserve(plan.particles);
    particles.motions.reserve(plan.particles);
    particles.extras.reserve(particles.has_extras() ? plan.particles : 0);
    origins_.reserve(plan.particles);
    Population population(particles, origins_);
    adopt_emitters(std::move(plan.emitters), population);
    for (const FillPlan& fill : plan.fills) {
        if (!scene.fills[fill.fill].time) {
            add_fill(scene, fill, now_.ball, population);
        }
    }
    const auto gives_density = [](const Fill& it) {
        return it.file.points() != nullptr && it.file.points()->has(Column::density);
    };
    if (scene.simulation.model == Model::liquid && scene.liquid.hydrostatic &&
        std::ranges::none_of(scene.fills, gives_density)) {
        start_hydrostatic(script_, walls_, particles);
    }
    take_particles(particles);
    if (Surroundings* surroundings = solver_->surroundings()) {
        read_gauges(*surroundings);
    }
    begin_frame();
}

Simulation::Simulation(Device& device, const Scene& scene,
                       const std::function<void(uint32_t)>& check_count)
    : Simulation(device, scene, checked_plan(device, scene, check_count)) {}

Simulation::Simulation(Device& device, SavedRun saved)
    : device_(&device), script_(std::move(saved.script)), now_(std::move(saved.moment)),
      coordinates_(Coordinates::spanning(script_.domain.min, script_.domain.max)),
      origins_(std::move(saved.origins)) {
    check_memory(device, script_, saved.particles.kinds, saved.particles.size());
    ScenePlan plan = plan_scene(script_);
    walls_ = plan.walls;
    touched_walls_ = coarsened_for(plan, script_);
    Population population(saved.particles, origins_);
    adopt_emitters(std::move(plan.emitters), population);
    take_particles(saved.particles);
    steps_per_frame_ = choose_steps_per_frame(scene(), now_.kinds);
}

void Simulation::adopt_emitters(std::vector<EmitterPlan> plans, Population& population) {
    for (EmitterPlan& plan : plans) {
        EmitterKinds& emitter = emitters_.emplace_back(std::move(plan));
        for (const Kind& kind : emitter.plan.kinds) {
            emitter.numbers.push_back(population.number_of(kind));
        }
    }
}

void Simulation::take_particles(const Particles& particles) {
    solver_ = make_solver(*device_, {&particles, coordinates_, 0, &script_, &touched_walls_});
    now_.solver = solver_stands_for_ = ++solvers_made_;
    now_.next_id = particles.next_id;
    now_.kind_count = particles.kinds.size();
    now_.kinds = limiting_kinds(particles.kinds);
    kinds_ = particles.kinds;
}

void Simulation::add_fills(const Scene& scene, const std::vector<FillPlan>& fills) {
    Particles particles = download(Detail::whole);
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
            due.push_back(plan_fill(scene(), i, walls_, now_.walls, frame()));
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
    const FillPlan plan = plan_fill(changed, changed.fills.size() - 1, walls_, now_.walls, frame());
    std::vector<Kind> kinds = now_.kinds;
    kinds.insert(kinds.end(), plan.kinds.begin(), plan.kinds.end());
    const uint32_t steps_per_frame = choose_steps_per_frame(changed, kinds);
    check_memory(*device_, changed, kinds, uint64_t{size()} + plan.count);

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
    StepPlan plan{scene(),
                  now_.walls,
                  time_step(),
                  steps(),
                  {.ball = path_between(now_.ball, ball),
                   .tool = {path_between(now_.tool, tool), scene().tool.mode,
                            static_cast<float>(scene().tool.speed),
                            static_cast<float>(std::min(scene().tool.strength, 0.2 / time_step()))},
                   .first_step = now_.step_in_frame,
                   .frame = frame()}};
    plan.inputs.tool.path.radius = static_cast<float>(tool.radius);

    count = std::min(count, steps_left_in_frame());
    solver_->step(plan, count, sort.value_or(SortMethod::incremental));
    now_.steps += count;
    now_.step_in_frame += count;
    if (now_.step_in_frame == steps_per_frame_) {
        end_frame(plan, ball, tool);
        begin_frame();
    }
}

/// All of this uses the settings that the frame had, so that an edit at the boundary and its replay
/// as an event do the same.
void Simulation::end_frame(const StepPlan& plan, const Body& ball, const Body& tool) {
    Surroundings* const surroundings = solver_->surroundings();
    now_.departures += surroundings != nullptr ? surroundings->end_frame(plan) : Departures{};
    now_.ball = ball;
    now_.tool = tool;
    now_.walls = next_walls(scene(), now_.walls);
    now_.step_in_frame = 0;
    ++now_.frame;
    if (surroundings != nullptr && !solver_->fault()) {
        run_emitters(*surroundings);
        read_gauges(*surroundings);
    }
}

void Simulation::run_emitters(Surroundings& surroundings) {
    const EmitterSetting setting{
        scene(),    touched_walls_,
        now_.walls, frame() - 1,
        now_.ball,  [&](const Lattice& lattice) { return surroundings.covered_sites(lattice); }};
    for (size_t i = 0; i < emitters_.size(); ++i) {
        born_.places.clear();
        born_.motions.clear();
        born_.extras.clear();
        born_.next_id = now_.next_id;
        emit(setting, i, emitters_[i].plan, emitters_[i].numbers, now_.emitters[i], born_);
        if (uint64_t{size()} + born_.size() > max_particles) {
            throw RunError(
                std::format("the emitters have passed the limit of {} particles", max_particles));
        }
        if (born_.size() > 0) {
            surroundings.append(born_);
            now_.next_id = born_.next_id;
        }
    }
}

void Simulation::read_gauges(Surroundings& surroundings) {
    const std::vector<glm::dvec3> values = surroundings.read_gauges(scene(), steps_per_frame_);
    for (size_t i = 0; i < values.size(); ++i) {
        Reading& reading = now_.readings[i];
        const double since = scene().gauges[i].average_from;
        reading = since == reading.since ? reading : Reading{.since = since};
        reading.value = values[i];
        if (frame() > frame_at(scene(), since)) {
            reading.sum += values[i];
            reading.frames += 1;
        }
    }
}

std::vector<Pose> Simulation::wall_poses() const {
    std::vector<Pose> poses;
    poses.reserve(walls_.size());
    for (size_t i = 0; i < walls_.size(); ++i) {
        poses.push_back(
            walls_.pose(scene(), i, now_.walls[i], frame(), now_.step_in_frame * time_step()));
    }
    return poses;
}

void Simulation::check_stability(uint32_t frames) const {
    const std::optional<Fault> fault = solver_->fault();
    if (!fault || fault->frame >= frames) {
        return;
    }
    const double when = fault->frame * scene().simulation.frame_time;
    const double shorter = std::min(time_step() / 2, automatic_step(scene(), now_.kinds));
    throw InstabilityError(std::format("the run became unstable after t = {:.6g} s: {}; set "
                                       "simulation.time_step to {:.2g} or less",
                                       when, describe(fault->cause, time_step()), shorter));
}

std::string describe(Fault::Cause cause, double time_step) {
    return cause == Fault::Cause::through_wall
               ? "a particle was pressed through a wall, so it may be too soft, or crushed between "
                 "two"
               : std::format("a particle moved more than its own size in one step of {:.3g} s",
                             time_step);
}

Particles Simulation::download(Detail detail) {
    Particles particles = solver_->download(detail);
    check_stability();
    particles.kinds.assign(kinds_.begin(),
                           kinds_.begin() + static_cast<std::ptrdiff_t>(now_.kind_count));
    particles.next_id = now_.next_id;
    return particles;
}

SavedRun Simulation::save() {
    if (now_.step_in_frame != 0) {
        throw std::logic_error("a run is saved between frames only");
    }
    SavedRun saved{script(), now_, download(Detail::whole), origins_};
    saved.origins.resize(std::min<size_t>(origins_.size(), now_.next_id));
    return saved;
}

void Simulation::return_to(const Moment& moment, const Snapshot& snapshot) {
    if (moment.solver == solver_stands_for_) {
        solver_->load(snapshot);
    } else {
        Particles particles = snapshot.download();
        particles.kinds.assign(kinds_.begin(),
                               kinds_.begin() + static_cast<std::ptrdiff_t>(moment.kind_count));
        solver_ = make_solver(*device_, {&particles, coordinates_, 0, &script_, &touched_walls_});
        solver_stands_for_ = moment.solver;
    }
    now_ = moment;
    steps_per_frame_ = choose_steps_per_frame(scene(), now_.kinds);
    has_future_ = true;
}

} // namespace tumble
