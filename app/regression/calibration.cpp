#include "app/regression/calibration.hpp"

#include "app/frame/shot.hpp"
#include "sim/measure.hpp"

namespace tumble {
namespace {

constexpr uint32_t trial_runs = 6;
/// Standard deviations of the trials in half a band. It is high because six runs judge one badly.
constexpr double band_width = 10;

/// The scene's start with each sphere moved by up to `share` of its radius.
Simulation nudged(Device& device, const Scene& scene, double share, uint32_t seed) {
    SavedRun start = Simulation(device, scene).save();
    const glm::dvec3 unit = Coordinates::spanning(scene.domain.min, scene.domain.max).unit;
    for (uint32_t slot = 0; slot < start.particles.size(); ++slot) {
        Place& place = start.particles.places[slot];
        // Never less than rounding itself could do.
        const glm::dvec3 reach =
            glm::max(share * start.particles.kinds[place.kind].radius / unit, 8.0);
        place.point =
            glm::clamp(place.point + glm::ivec3(reach * glm::dvec3(random_vector(seed, slot))),
                       -half_span, half_span);
    }
    return {device, std::move(start)};
}

/// Whether no sphere has moved or changed colour enough to show.
bool look_the_same(Simulation& first, Simulation& second, glm::ivec2 size) {
    const Particles ours = in_id_order(first.download());
    const Particles theirs = in_id_order(second.download());
    if (ours.size() != theirs.size()) {
        return false;
    }
    const Scene scene = for_short_picture(first.scene());
    const render::Camera camera = camera_of(scene, size);
    const glm::dvec3 unit = first.coordinates().unit;
    const std::optional<ColourScale> scale = colour_scale(scene, {});
    const double speed_limit =
        scale && scale->unit == "m/s" ? 0.01 * std::abs(scale->max - scale->min) : INFINITY;
    constexpr double pixel_limit = 0.2;
    const glm::dvec3 eye = camera.eye();
    const double angle_limit = pixel_limit / camera.focal(size.y);
    const HashGrid grid = first.solver().grid();
    const auto key = [&](glm::ivec3 point) { return grid.key(grid.subcell(point)); };
    const bool cells_show = scene.look.cells || scene.look.colour_by == ColourBy::cell;

    for (uint32_t id = 0; id < ours.size(); ++id) {
        const glm::ivec3 here = ours.places[id].point;
        const glm::ivec3 there = theirs.places[id].point;
        if (glm::length(glm::dvec3(here - there) * unit) >
                angle_limit * glm::distance(eye, glm::dvec3(here) * unit) ||
            glm::distance(ours.motions[id].velocity, theirs.motions[id].velocity) > speed_limit ||
            (cells_show && key(here) != key(there))) {
            return false;
        }
    }
    return true;
}

uint32_t frames_alike(Device& device, const Scene& scene, uint32_t limit, glm::ivec2 size,
                      const std::stop_token& stop) {
    // Some hundreds of times what separates the back ends after one step.
    constexpr double nudge = 1e-5;
    for (const uint32_t seed : {1, 2}) {
        Simulation plain(device, scene);
        Simulation other = nudged(device, scene, nudge, seed);
        while (plain.frame() < limit && !stop.stop_requested()) {
            plain.step(plain.steps_per_frame());
            other.step(other.steps_per_frame());
            if (!look_the_same(plain, other, size)) {
                limit = plain.frame() - 1;
            }
        }
    }
    return limit;
}

/// The narrowest band for each measurement, for runs that happen to agree closely.
double least_tolerance(const std::string& name, double value, const Scene& scene, double mass) {
    if (name == "particles") {
        // How many find room, and how many leave, depends on the motion.
        return !scene.emitters.empty() || !scene.sinks.empty() ||
                       std::ranges::count(scene.domain.boundary, Face::open) > 0 ||
                       std::ranges::any_of(scene.fills,
                                           [](auto& it) { return it.time.has_value(); })
                   ? 0.01 * value
                   : 0;
    }
    if (name == "kinetic_energy") {
        return 0.02 * value + 1e-5 * mass * std::pow(expected_top_speed(scene), 2);
    }
    return 1e-3 * glm::distance(scene.domain.min, scene.domain.max);
}

NamedValues find_tolerances(Device& device, const Scene& scene, uint32_t frames,
                            const std::stop_token& stop) {
    // Far more than rounding, so that these runs part no later than two machines' would.
    constexpr double nudge = 1e-3;
    std::map<std::string, std::vector<double>> samples;
    double mass = 0;
    for (uint32_t seed = 0; seed < trial_runs; ++seed) {
        Simulation trial = nudged(device, scene, nudge, seed);
        while (trial.frame() < frames) {
            if (stop.stop_requested()) {
                return {};
            }
            trial.step(trial.steps_per_frame());
            device.synchronize();
            trial.check_stability();
        }
        const SavedRun end = trial.save();
        mass = measure(end.particles, trial.coordinates()).mass;
        for (const auto& [name, value] : measurements_of(end)) {
            samples[name].push_back(value);
        }
    }
    NamedValues tolerances;
    for (const auto& [name, values] : samples) {
        double mean = 0;
        double variance = 0;
        for (const double value : values) {
            mean += value / trial_runs;
        }
        for (const double value : values) {
            variance += (value - mean) * (value - mean) / (trial_runs - 1);
        }
        tolerances[name] =
            std::max(band_width * std::sqrt(variance), least_tolerance(name, mean, scene, mass));
    }
    return tolerances;
}

} // namespace

Scene for_short_picture(Scene scene) {
    scene.look.surface = false;
    if (scene.look.colour_by == ColourBy::pressure) {
        scene.look.colour_by = ColourBy::speed;
    }
    return scene;
}

TestPlan calibrate(Device& device, const Scene& scene, uint32_t frames,
                   const std::stop_token& stop) {
    TestPlan plan;
    plan.stored_picture = true;
    if (const uint32_t alike = frames_alike(device, scene, frames, plan.size, stop); alike > 0) {
        plan.short_frames = alike;
    }
    plan.long_frames = frames;
    plan.tolerances = find_tolerances(device, scene, frames, stop);
    return plan;
}

} // namespace tumble
