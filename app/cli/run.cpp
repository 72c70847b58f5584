// `tumble run`: the frame loop with no window, and the files that it writes.
#include "app/cli/commands.hpp"
#include "app/cli/progress.hpp"
#include "app/frame/shot.hpp"
#include "app/io/capture.hpp"
#include "app/io/particle_csv.hpp"
#include "app/io/png.hpp"
#include "app/io/scene_file.hpp"
#include "app/io/video.hpp"
#include "sim/errors.hpp"
#include "sim/measure.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace tumble {
namespace {

/// Where the run ends: after a number of steps, or else of frames, which may have a fraction.
class Goal {
public:
    Goal(const RunOptions& options, const SimulationSettings& settings)
        : steps_(options.steps),
          frames_(options.frames ? static_cast<double>(*options.frames)
                                 : options.time.value_or(settings.duration) / settings.frame_time) {
    }

    /// At most a frame's worth; zero at the end.
    [[nodiscard]] uint32_t next_steps(const Simulation& simulation) const {
        const double per_frame = simulation.steps_per_frame();
        const double done_in_frame = per_frame - simulation.steps_left_in_frame();
        // The allowance keeps a time that is a whole number of steps from rounding up to one more.
        const double left =
            steps_ ? static_cast<double>(*steps_ - static_cast<int64_t>(simulation.steps()))
                   : std::ceil((frames_ - simulation.frame()) * per_frame - done_in_frame - 1e-4);
        return static_cast<uint32_t>(std::clamp(left, 0.0, per_frame));
    }

    [[nodiscard]] double share_done(const Simulation& simulation) const {
        return steps_ ? static_cast<double>(simulation.steps()) / static_cast<double>(*steps_)
                      : simulation.frame() / frames_;
    }

private:
    std::optional<int64_t> steps_;
    double frames_;
};

void prepare_outputs(const RunOptions& options, const SceneSource& source) {
    if (!options.export_file.empty() && extension_of(options.export_file) != ".csv") {
        throw InputError(
            std::format("--export {}: the name must end in .csv", options.export_file.string()));
    }
    std::vector<fs::path> taken{source.file};
    for (const fs::path& output : {options.export_file, options.report, options.video}) {
        if (output.empty()) {
            continue;
        }
        if (std::ranges::any_of(taken, [&](auto& it) { return same_file(it, output); })) {
            throw InputError(
                std::format("{} would overwrite the scene or another output", output.string()));
        }
        prepare_output(output);
        taken.push_back(output);
    }
    if (!options.capture.empty()) {
        prepare_folder(options.capture);
    }
}

/// Draws and writes each whole frame.
class Filming {
public:
    Filming(const RunOptions& options, FrameLoop& loop)
        : loop_(&loop), size_(options.size.value_or(glm::ivec2(1280, 720))),
          capture_(size_, make_sinks(options)) {}

    void shoot() {
        const Scene& scene = loop_->simulation().scene();
        loop_->draw(renderer_, shot_of(scene, loop_->facts(), size_, scene.look.quality));
        capture_.add(loop_->facts().frame, renderer_.picture());
    }

    void finish() {
        capture_.finish();
        if (video_) {
            video_->finish();
        }
    }

private:
    Capture::Sinks make_sinks(const RunOptions& options) {
        Capture::Sinks sinks;
        sinks.approve = [this](uint32_t frame) { loop_->simulation().check_stability(frame); };
        if (!options.capture.empty()) {
            sinks.in_any_order = [folder = options.capture](uint32_t frame, const auto& image) {
                write_png(folder / frame_file_name(frame), image);
            };
        }
        if (!options.video.empty()) {
            video_.emplace(options.video, size_, loop_->simulation().scene().simulation.frame_time);
            sinks.in_order = [this](uint32_t /*frame*/, const auto& image) { video_->add(image); };
        }
        return sinks;
    }

    FrameLoop* loop_;
    glm::ivec2 size_;
    render::Renderer renderer_;
    std::optional<Video> video_;
    Capture capture_;
};

nlohmann::ordered_json make_report(const Platform& platform, FrameLoop& loop,
                                   const Particles& particles) {
    const Simulation& simulation = loop.simulation();
    const Measurements measured = measure(particles, simulation.coordinates());
    nlohmann::ordered_json report{
        {"version", TUMBLE_VERSION},
        {"backend", name_of(platform.device->backend())},
        {"device", platform.device->name()},
        {"transfer", name_of(platform.transfer)},
        {"sort", loop.sort() ? name_of(*loop.sort()) : "auto"},
        {"particles", simulation.size()},
        {"frames", simulation.frame()},
        {"steps", simulation.steps()},
        {"time", simulation.time()},
        {"time_step", simulation.time_step()},
        {"state_hash", state_hash(particles)},
        {"kinetic_energy", measured.kinetic_energy},
        {"rotational_energy", 0.0}, // These spheres do not spin.
        {"max_speed", measured.max_speed},
        {"mean_position",
         {measured.mean_position.x, measured.mean_position.y, measured.mean_position.z}}};
    for (const Stage stage : stages) {
        report["timings_us"][name_of(stage)] = loop.timings()[stage].median();
        report["timings_p99_us"][name_of(stage)] = loop.timings()[stage].percentile(99);
    }
    return report;
}

void simulate(const RunOptions& options, FrameLoop& loop, const Console& console) {
    Simulation& simulation = loop.simulation();
    const Goal goal(options, simulation.scene().simulation);
    Progress progress(console.err);
    std::optional<Filming> filming;
    if (options.has_pictures()) {
        filming.emplace(options, loop).shoot();
    }
    while (const uint32_t steps = goal.next_steps(simulation)) {
        progress.update(goal.share_done(simulation));
        const uint32_t frame = simulation.frame();
        loop.advance(steps);
        if (!filming) {
            simulation.check_stability();
        } else if (simulation.frame() != frame) {
            filming->shoot();
        }
    }
    if (filming) {
        filming->finish();
    }
    loop.finish();
}

} // namespace

int run_command(const RunOptions& options, const SimulatingOptions& common,
                const Console& console) {
    const SceneSource source = find_scene(options.scene);
    const Scene scene = load_scene(source, common.settings);
    prepare_outputs(options, source);
    Platform platform = open_headless_platform(common.platform, options.has_pictures());
    FrameLoop loop(platform, scene, common.sort);
    print_advice(platform, console);

    const double seconds = wall_microseconds([&] { simulate(options, loop, console); }) / 1e6;

    const Particles particles = loop.simulation().download();
    nlohmann::ordered_json report = make_report(platform, loop, particles);
    report["wall_seconds"] = seconds;
    if (!options.export_file.empty()) {
        write_particle_csv(options.export_file, particles, loop.simulation().coordinates());
    }
    if (!options.report.empty()) {
        write_file(options.report, report.dump(2) + '\n');
    }
    const FrameFacts& end = loop.facts();
    console.out << std::format(
        "{} particles, {} steps to t = {:.6g} s in {:.3g} s on {} (transfer = {}); state hash {}\n",
        end.particles, end.steps, end.time, seconds, platform.device->name(),
        name_of(platform.transfer), report["state_hash"].get<std::string>());
    return exit_code::success;
}

} // namespace tumble
