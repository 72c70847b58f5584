// `tumble run`: the frame loop with no window, and the files that it writes.
#include "app/cli/commands.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/report.hpp"
#include "app/cli/signals.hpp"
#include "app/cli/start.hpp"
#include "app/frame/shot.hpp"
#include "app/io/capture.hpp"
#include "app/io/png.hpp"
#include "app/io/scene_assets.hpp"
#include "app/io/video.hpp"
#include "sim/errors.hpp"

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
        return static_cast<uint32_t>(std::clamp(steps_left(simulation), 0.0, per_frame));
    }

    /// Negative if the simulation is already past the end.
    [[nodiscard]] double steps_left(const Simulation& simulation) const {
        const double per_frame = simulation.steps_per_frame();
        const double done_in_frame = per_frame - simulation.steps_left_in_frame();
        // The allowance keeps a time that is a whole number of steps from rounding up to one more.
        return steps_
                   ? static_cast<double>(*steps_ - static_cast<int64_t>(simulation.steps()))
                   : std::ceil((frames_ - simulation.frame()) * per_frame - done_in_frame - 1e-4);
    }

    [[nodiscard]] double share_done(const Simulation& simulation) const {
        return steps_ ? static_cast<double>(simulation.steps()) / static_cast<double>(*steps_)
                      : simulation.frame() / frames_;
    }

private:
    std::optional<int64_t> steps_;
    double frames_;
};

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
            video_.emplace(options.video, size_, loop_->simulation().scene().simulation.frame_time,
                           [] { return StopSignals::received() != 0; });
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

void simulate(const RunOptions& options, FrameLoop& loop, Outputs& outputs,
              const Console& console) {
    Simulation& simulation = loop.simulation();
    const Goal goal(options, simulation.scene().simulation);
    if (goal.steps_left(simulation) < 0 && (options.frames || options.steps || options.time)) {
        throw InputError(
            std::format("the checkpoint is already at frame {}, step {} and t = {:.6g} s; "
                        "--frames, --steps and --time count from the start",
                        simulation.frame(), simulation.steps(), simulation.time()));
    }
    Progress progress(console.err);
    std::optional<Filming> filming;
    if (options.has_pictures()) {
        filming.emplace(options, loop);
    }
    while (simulation.moment().step_in_frame == 0) {
        if (filming) {
            filming->shoot();
        } else {
            simulation.check_stability();
        }
        outputs.at_frame(simulation);
        const uint32_t steps = goal.next_steps(simulation);
        if (steps == 0 || StopSignals::received() != 0) {
            break;
        }
        if (steps < simulation.steps_per_frame()) {
            outputs.before_part_of_frame(simulation);
        }
        progress.update(goal.share_done(simulation));
        loop.advance(steps);
    }
    loop.finish();
    outputs.close(simulation);
    if (filming) {
        filming->finish();
    }
    outputs.wait();
}

} // namespace

int run_command(const RunOptions& options, const SimulatingOptions& common,
                const Console& console) {
    if (options.scene.empty() && options.resume.empty()) {
        throw InputError("SCENE or --resume is required; see --help");
    }
    Start start = find_start(options.scene, options.resume, common.settings);
    const std::vector<fs::path> inputs = inputs_of(start.scene, start.source);
    prepare_outputs(options.outputs, start.scene, inputs, start.checkpoint,
                    {options.report, options.video});
    if (!options.capture.empty()) {
        prepare_folder(options.capture);
    }
    Outputs outputs(options.outputs, start.scene, inputs, start.saved.has_value());
    Platform platform = open_headless_platform(common.platform, options.has_pictures());
    FrameLoop loop = start.saved ? FrameLoop(platform, *std::move(start.saved), common.sort)
                                 : FrameLoop(platform, start.scene, common.sort);
    loop.simulation().set(start.changes);
    print_advice(platform, console);

    const StopSignals signals;
    const double seconds =
        wall_microseconds([&] { simulate(options, loop, outputs, console); }) / 1e6;

    const nlohmann::ordered_json report = make_report(platform, loop, seconds);
    if (!options.report.empty()) {
        write_file(options.report, report.dump(2) + '\n');
    }
    print_report(report, console);
    if (StopSignals::received() != 0) {
        console.err << std::format("tumble: stopped after frame {}\n", loop.facts().frame);
        return exit_code::signalled + StopSignals::received();
    }
    return exit_code::success;
}

} // namespace tumble
