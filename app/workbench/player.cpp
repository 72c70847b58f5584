#include "app/workbench/player.hpp"

#include "app/bench/timing.hpp"
#include "sim/errors.hpp"
#include "sim/models.hpp"

#include <format>

namespace tumble {
namespace {

Worker::Clock::time_point no_deadline() {
    return Worker::Clock::now() + std::chrono::hours(24 * 365);
}

std::optional<Inspection> inspect_particle(Simulation& simulation, uint32_t id) {
    Solver& solver = simulation.solver();
    const auto particle = solver.find(id);
    if (!particle) {
        return std::nullopt;
    }
    const auto [place, motion] = *particle;
    const glm::uvec3 subcell = solver.grid().subcell(place.point);
    Inspection found{id,
                     solver.grid().key(subcell),
                     subcell >> subcell_bits,
                     simulation.coordinates().to_metres(place.point),
                     motion.velocity,
                     simulation.kinds()[place.kind].radius,
                     {}};
    for (const ContactPair& pair : solver.contacts(id)) {
        found.neighbours.push_back(pair.other);
    }
    return found;
}

} // namespace

Player::Player(Platform& platform, const Scene& scene, SortChoice sort)
    : platform_(&platform), sort_(sort), timeline_(*platform.device) {
    restart(scene);
}

void Player::restart(const Scene& scene) {
    interrupt();
    take(std::make_unique<FrameLoop>(*platform_, scene, sort_));
}

void Player::resume(SavedRun run) {
    interrupt();
    take(std::make_unique<FrameLoop>(*platform_, std::move(run), sort_));
}

void Player::take(std::unique_ptr<FrameLoop> loop) {
    loop_ = std::move(loop);
    wanted_.clear();
    pending_.clear();
    errands_.clear();
    last_change_.clear();
    inspected_.reset();
    race_.reset();
    monitors_ = {};
    top_speed_ = 0;
    timeline_.start(loop_->simulation());
    show();
}

void Player::update(double wall_seconds, Worker::Clock::time_point deadline) {
    playback.pass(wall_seconds, scene_.simulation.frame_time);
    while (collect(deadline)) {
        // An interrupted frame must be finished before anything else can happen.
        const bool between_frames = loop_->simulation().moment().step_in_frame == 0;
        if (between_frames && !errands_.empty()) {
            const std::function<void()> errand = std::move(errands_.front());
            errands_.pop_front();
            errand();
        } else if (!between_frames || playback.take_frame(scene_.simulation.frame_time)) {
            start_frame();
        } else {
            return;
        }
        if (Worker::Clock::now() >= deadline) {
            return;
        }
    }
}

/// Whether the worker is free.
bool Player::collect(Worker::Clock::time_point deadline) {
    if (!worker_.busy()) {
        return true;
    }
    try {
        if (!worker_.collect(deadline)) {
            return false;
        }
        when_done_();
    } catch (const InstabilityError&) {
        rewind_unstable();
    } catch (...) {
        playback.set_paused(true);
        throw;
    }
    return true;
}

/// Stops the worker for a caller that is about to replace the state, however that state turned out.
void Player::interrupt() {
    worker_.request_stop();
    try {
        wait();
    } catch (const Rewound&) { // NOLINT(bugprone-empty-catch)
    }
}

/// Makes the state shown the present: forgets what came after it, and hands over waiting changes.
void Player::go_on() {
    Simulation& simulation = loop_->simulation();
    timeline_.forget_after(simulation.frame());
    if (simulation.moment().step_in_frame == 0 && !pending_.empty()) {
        const std::map<std::string, Value> changes = std::exchange(pending_, {});
        simulation.set({changes.begin(), changes.end()});
    }
}

void Player::start_frame() {
    go_on();
    when_done_ = [this] { end_frame(); };
    worker_.start([this](const std::stop_token& stop) {
        Simulation& simulation = loop_->simulation();
        loop_->step(FrameLoop::whole_frame, stop);
        // One wait serves both. Another between them would hand the card to OpenGL and back.
        statistics_ = simulation.solver().statistics(simulation.scene().simulation.gravity);
        simulation.check_stability();
    });
}

void Player::end_frame() {
    Simulation& simulation = loop_->simulation();
    if (simulation.moment().step_in_frame != 0) {
        return;
    }
    loop_->publish();
    timeline_.record(simulation);
    seconds_simulated_ += scene_.simulation.frame_time;
    top_speed_ = std::sqrt(statistics_.top_speed_squared);
    monitors_.kinetic_energy.add(statistics_.kinetic_energy);
    monitors_.total_energy.add(statistics_.kinetic_energy + statistics_.potential_energy);
    monitors_.particles.add(simulation.size());
    monitors_.mean_occupancy.add(simulation.size() /
                                 std::max<double>(statistics_.occupied_cells, 1));
    monitors_.fullest_cell.add(statistics_.fullest_cell);
    monitors_.compression.add(100 * statistics_.top_strain);
    const std::vector<Channel> channels = channels_of(scene_);
    monitors_.gauges.resize(channels.size());
    for (size_t i = 0; i < channels.size(); ++i) {
        const Reading& reading = simulation.moment().readings[channels[i].gauge];
        monitors_.gauges[i].value.add(reading.value[channels[i].component]);
        monitors_.gauges[i].mean.add(reading.mean()[channels[i].component]);
    }
    show();
    if (on_frame) {
        on_frame(simulation);
    }
}

/// Copies out what the panels read, since the simulation is the worker's for most of the time.
void Player::show() {
    Simulation& simulation = loop_->simulation();
    scene_ = simulation.scene();
    kinds_ = simulation.moment().kinds;
    monitors_.departures = simulation.moment().departures;
    monitors_.waiting = 0;
    for (const EmitterState& emitter : simulation.moment().emitters) {
        monitors_.waiting += emitter.waiting;
    }
    if (!pending_.empty()) {
        const std::vector<Parameter> table = parameters(scene_);
        for (const auto& [key, value] : pending_) {
            find_parameter(table, key).store(value);
        }
    }
    inspection_.reset();
    if (inspected_) {
        inspection_ = inspect_particle(simulation, *inspected_);
    }
    device_bytes_ = platform_->device->usage().bytes_in_use;
}

void Player::set(const Changes& changes) {
    Scene changed = scene_;
    const std::vector<Parameter> table = parameters(changed);
    for (const auto& [key, value] : changes) {
        find_live_parameter(table, key).set(value);
    }
    choose_steps_per_frame(changed, kinds_);
    for (const auto& [key, value] : changes) {
        const Parameter& parameter = find_parameter(table, key);
        wanted_[parameter.key] = pending_[parameter.key] = parameter.get();
        if (parameter.spec.effect == Effect::live) {
            last_change_ = std::format("{} = {}", parameter.key, to_text(parameter.get()));
        }
    }
    scene_ = std::move(changed);
}

void Player::drop(const Fill& fill) {
    errands_.emplace_back([this, fill] {
        go_on();
        loop_->simulation().drop(fill);
        loop_->publish();
        show();
    });
}

void Player::set_sort(SortChoice sort) {
    sort_ = sort;
    errands_.emplace_back([this] { loop_->set_sort(sort_); });
}

void Player::inspect(std::optional<uint32_t> id) {
    inspected_ = id;
    errands_.emplace_back([this] { show(); });
}

void Player::start_race() {
    errands_.emplace_back([this] {
        const auto result = std::make_shared<Race>();
        when_done_ = [this, result] { race_ = *result; };
        worker_.start([this, result](const std::stop_token& /*stop*/) {
            Solver& solver = loop_->simulation().solver();
            SortTrial trial(*platform_->device, solver.download_keys(), solver.grid().key_limit);
            std::ranges::transform(sort_methods, result->microseconds.begin(),
                                   [&](SortMethod it) { return trial.time(it); });
            result->all_correct = trial.all_correct();
        });
    });
}

void Player::restore(size_t snapshot) {
    playback.set_paused(true);
    timeline_.restore(snapshot, loop_->simulation());
    pending_ = wanted_;
    loop_->publish();
    show();
}

void Player::scrub_to(size_t snapshot) {
    // Finishing a frame may add a snapshot and drop another, so go by frame.
    const uint32_t frame = timeline_.frame_of(snapshot);
    interrupt();
    for (snapshot = 0; snapshot + 1 < timeline_.size() && timeline_.frame_of(snapshot) < frame;) {
        ++snapshot;
    }
    restore(snapshot);
}

void Player::rewind_unstable() {
    Simulation& simulation = loop_->simulation();
    const double used = scene_.simulation.frame_time / choose_steps_per_frame(scene_, kinds_);
    const std::string cause = describe(simulation.solver().fault().value().cause, used);
    restore(timeline_.size() - 1);
    const double better = std::min(used / 2, automatic_step(scene_, kinds_, 2 * top_speed_));
    const double rounded = std::stod(std::format("{:.2g}", 0.95 * better));
    throw Rewound(
        std::format("{}{}. Paused at the last "
                    "good frame, t = {:.4g} s. simulation.time_step = {} would follow this motion.",
                    last_change_.empty() ? "Unstable: " : "Unstable since " + last_change_ + ": ",
                    cause, simulation.time(), number_text(rounded)),
        rounded);
}

void Player::wait() { collect(no_deadline()); }

Simulation& Player::finish_frame() {
    wait();
    while (busy() || loop_->simulation().moment().step_in_frame != 0) {
        // With the clock at a stop, only what was asked for happens.
        const Playback before = std::exchange(playback, {});
        playback.set_paused(true);
        update(0, no_deadline());
        playback = before;
    }
    return loop_->simulation();
}

Simulation& Player::settle() {
    finish_frame();
    go_on();
    return loop_->simulation();
}

} // namespace tumble
