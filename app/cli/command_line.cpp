#include "app/cli/commands.hpp"
#include "render/renderer.hpp"
#include "sim/errors.hpp"
#include "sim/scene/parameter.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <format>

namespace tumble {
namespace {

/// Adds an option whose text `parse` turns into its value, or refuses by returning nothing.
template <class Target, class Parse>
CLI::Option* add_parsed(CLI::App& command, const std::string& name, Target& target,
                        const std::string& expected, const std::string& help, Parse parse) {
    const auto store = [&target, name, expected, parse](const std::string& text) {
        const auto value = parse(text);
        if (!value) {
            throw InputError(std::format("{}: expected {}, not \"{}\"", name, expected, text));
        }
        auto parsed = *value;
        target = std::move(parsed);
    };
    return command.add_option_function<std::string>(name, store, help);
}

template <class Number>
std::optional<Number> parse_number(std::string_view text, Number min, Number max) {
    Number number{};
    const char* const begin = std::to_address(text.begin());
    const char* const end = std::to_address(text.end());
    const bool whole = std::from_chars(begin, end, number) == std::from_chars_result{end, {}};
    return whole && number >= min && number <= max ? std::optional(number) : std::nullopt;
}

template <class Number, class Target>
CLI::Option* add_number(CLI::App& command, const std::string& name, Target& target, Number min,
                        Number max, const std::string& help) {
    constexpr bool whole = std::is_integral_v<Number>;
    return add_parsed(command, name, target,
                      std::format("a {}number from {} to {}", whole ? "whole " : "", min, max),
                      help, [=](std::string_view text) { return parse_number(text, min, max); })
        ->type_name(whole ? "N" : "NUMBER");
}

/// "auto" leaves the target empty.
template <Named Enum>
void add_choice(CLI::App& command, const std::string& name, std::optional<Enum>& target,
                size_t choices, const std::string& help) {
    std::string words = "auto";
    for (size_t i = 0; i < choices; ++i) {
        words += std::format("|{}", name_of(static_cast<Enum>(i)));
    }
    add_parsed(command, name, target, words, help, [=](const std::string& text) {
        const std::optional<Enum> value = from_name<Enum>(text);
        const bool known = text == "auto" || (value && static_cast<size_t>(*value) < choices);
        return known ? std::optional<std::optional<Enum>>(std::in_place, value) : std::nullopt;
    })->type_name(words);
}

void add_size(CLI::App& command, std::optional<glm::ivec2>& target, const std::string& help) {
    const auto parse = [](std::string_view text) -> std::optional<glm::ivec2> {
        const size_t cross = text.find_first_of("xX");
        const auto width = parse_number(text.substr(0, cross), 1, render::max_picture_side);
        const auto height = parse_number(text.substr(cross + 1), 1, render::max_picture_side);
        if (cross == std::string_view::npos || !width || !height) {
            return std::nullopt;
        }
        return glm::ivec2(*width, *height);
    };
    add_parsed(command, "--size", target,
               std::format("WIDTHxHEIGHT, each from 1 to {}", render::max_picture_side), help,
               parse)
        ->type_name("WxH");
}

CLI::Option* add_path(CLI::App& command, const std::string& name, fs::path& target,
                      const std::string& type, const std::string& help) {
    return add_parsed(command, name, target, "a path", help,
                      [](const std::string& text) {
                          return text.empty() ? std::nullopt : std::optional<fs::path>(text);
                      })
        ->type_name(type)
        ->required(!name.starts_with('-'));
}

void add_simulating(CLI::App& command, SimulatingOptions& options) {
    command
        .add_option_function<std::vector<std::string>>(
            "--set",
            [&options](const std::vector<std::string>& settings) {
                options.settings.insert(options.settings.end(), settings.begin(), settings.end());
            },
            "Change a scene parameter; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    add_choice(command, "--backend", options.platform.device.backend, 2, "Where to simulate");
    add_number(command, "--threads", options.platform.device.threads, 1, 4096,
               "For the CPU back end; all cores by default");
    add_choice(command, "--sort", options.sort, 3,
               "auto is Thrust once a frame, and incremental for the steps between");
    add_choice(command, "--transfer", options.platform.transfer, 2,
               "How OpenGL gets the particles");
}

constexpr const char* scene_help = "A scene file, or the name of a built-in scene";

void add_run_options(CLI::App& command, RunOptions& run) {
    constexpr int64_t most_frames = 4'000'000'000;
    command.add_option("SCENE", run.scene, scene_help);
    add_path(command, "--resume", run.resume, "FILE", "Go on from a checkpoint; it needs no SCENE");
    auto* frames = add_number<int64_t>(command, "--frames", run.frames, 0, most_frames,
                                       "Stop after this frame");
    auto* steps = add_number<int64_t>(command, "--steps", run.steps, 0, int64_t{1} << 50U,
                                      "Stop after this step");
    add_number(command, "--time", run.time, 0.0, 1e9, "Stop at this many simulated seconds")
        ->excludes(frames->excludes(steps), steps);
    add_path(command, "--capture", run.capture, "DIR",
             "Write frame_00000.png, the initial state, and on");
    add_path(command, "--video", run.video, "FILE",
             "Pipe the frames to ffmpeg; the extension picks the format");
    add_size(command, run.size, "Size of the pictures; 1280x720 by default");
    OutputPlan& plan = run.outputs;
    auto* exporting = add_path(command, "--export", plan.export_file, "FILE",
                               "Write the last state as .csv, .ply, .dump or .vtp; or a series, as "
                               ".pvd or with {frame} in the name");
    add_number<int64_t>(command, "--export-every", plan.export_every, 1, most_frames,
                        "Frames between the files of a series; 1 by default")
        ->needs(exporting);
    command.add_option("--export-material", plan.export_material, "Export this material only")
        ->type_name("NAME")
        ->needs(exporting);
    auto* checkpoint =
        add_path(command, "--checkpoint", plan.checkpoint, "FILE",
                 "Save the run when it ends or is stopped; {frame} in the name keeps each one");
    add_number<int64_t>(command, "--checkpoint-every", plan.checkpoint_every, 1, most_frames,
                        "Also save it at this interval of frames")
        ->needs(checkpoint);
    add_path(command, "--gauges", plan.gauges, "FILE.csv",
             "Write each gauge and its mean at every frame");
    add_path(command, "--report", run.report, "FILE.json",
             "Write the state hash, energies and timings");
}

/// Throws for the first word that no option took, with the nearest that exists.
void refuse_extras(const CLI::App& app, const CLI::App& command, const std::string& window_scene) {
    const std::vector<std::string> extras = app.remaining(true);
    if (extras.empty()) {
        return;
    }
    std::vector<std::string> names;
    const auto option = std::ranges::find_if(extras, [](auto& it) { return it.starts_with('-'); });
    if (&command == &app && !window_scene.empty() && !extras.front().starts_with('-')) {
        for (const CLI::App* it : app.get_subcommands({})) {
            names.push_back(it->get_name());
        }
        throw InputError(std::format("{}: no such command; did you mean {}?", window_scene,
                                     nearest_word(window_scene, names)));
    }
    if (option == extras.end()) {
        throw InputError(std::format("{}: unexpected argument; see --help", extras.front()));
    }
    for (const CLI::Option* it : command.get_options()) {
        names.push_back(it->get_name());
    }
    const std::string word = option->substr(0, option->find('='));
    throw InputError(
        std::format("{}: no such option; did you mean {}?", word, nearest_word(word, names)));
}

int parse_and_run(std::vector<std::string> words, const Console& console) {
    CLI::App app("Tumble simulates and draws spheres, grains and liquids. With no command it opens "
                 "the window.",
                 "tumble");
    app.set_version_flag("--version", "tumble " TUMBLE_VERSION);
    app.allow_extras()->require_subcommand(0, 1);
    SimulatingOptions common;

    WindowOptions window;
    app.add_option("SCENE", window.scene, scene_help);
    add_path(app, "--resume", window.resume, "FILE", "Go on from a checkpoint");
    add_size(app, window.size, "Size of the window");
    add_simulating(app, common);

    RunOptions run;
    CLI::App& run_app = *app.add_subcommand("run", "Simulate without a window");
    add_run_options(run_app, run);
    add_simulating(run_app, common);

    InspectOptions inspect;
    CLI::App& inspect_app =
        *app.add_subcommand("inspect", "Describe a particle file, a mesh or a checkpoint");
    add_path(inspect_app, "FILE", inspect.file, "",
             "CSV, PLY, LAMMPS dump or data, STL, OBJ or a checkpoint");
    add_number<int64_t>(inspect_app, "--frame", inspect.frame, -1'000'000'000, 1'000'000'000,
                        "Of a dump: 0 is the first and -1 the last");
    inspect_app.add_flag("--json", inspect.json, "Print JSON");

    CompareOptions compare;
    CLI::App& compare_app = *app.add_subcommand("compare", "Exit with 1 if two pictures differ");
    add_path(compare_app, "A", compare.expected, "PNG", "The expected picture");
    add_path(compare_app, "B", compare.actual, "PNG", "The actual picture");
    add_path(compare_app, "--diff", compare.difference, "PNG", "Write a picture of the difference");

    CheckOptions check;
    CLI::App& check_app = *app.add_subcommand("check", "Run regression tests");
    check_app.add_option("PATH", check.paths, "A test's folder, or a folder of them")->required();
    check_app.add_flag("--update", check.update, "Accept the results as the new goldens");
    add_path(check_app, "--junit", check.junit, "FILE", "Write the results as JUnit XML");
    add_path(check_app, "--output", check.output, "DIR",
             "For the page and pictures; tumble-check by default");
    add_simulating(check_app, common);

    BenchOptions bench;
    CLI::App& bench_app =
        *app.add_subcommand("bench", "Time the benchmark cases beside their baselines");
    bench_app.add_option("CASE", bench.cases, "Which cases; all by default");
    add_number<int64_t>(bench_app, "--max-particles", bench.max_particles, 1, max_particles,
                        "Skip larger sizes; the default suits the back end");
    add_path(bench_app, "--json", bench.json, "FILE", "Also write the results as JSON");
    add_path(bench_app, "--chute-state", bench.chute_state, "FILE",
             "LAMMPS's bench/data.chute, for the chute case");
    bench_app
        .add_option("--scene", bench.scene,
                    "Time this scene as the window case does, in place of the cases")
        ->type_name("SCENE")
        ->excludes("CASE", "--max-particles", "--chute-state");
    add_number<int64_t>(bench_app, "--frames", bench.frames, 1, 1'000'000,
                        "Frames of the scene to time; 100 by default")
        ->needs("--scene");
    add_simulating(bench_app, common);

    const CLI::App& parameters_app = *app.add_subcommand("parameters", "List every scene key");
    const CLI::App& doctor_app =
        *app.add_subcommand("doctor", "Show what this machine offers, and what will be used");

    try {
        std::ranges::reverse(words); // CLI11 takes them from the back.
        app.parse(words);
    } catch (const CLI::Success& request) {
        return app.exit(request, console.out, console.err);
    } catch (const CLI::ParseError& error) {
        throw InputError(std::format("{}; see --help", error.what()));
    }
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    refuse_extras(app, chosen.empty() ? app : *chosen.front(), window.scene);
    if (!chosen.empty() && (!window.scene.empty() || window.size || !window.resume.empty())) {
        throw InputError(
            std::format("put the command first: tumble {} ...", chosen.front()->get_name()));
    }

    if (run_app.parsed()) {
        return run_command(run, common, console);
    }
    if (inspect_app.parsed()) {
        return inspect_command(inspect, console);
    }
    if (compare_app.parsed()) {
        return compare_command(compare, console);
    }
    if (check_app.parsed()) {
        return check_command(check, common, console);
    }
    if (bench_app.parsed()) {
        return bench_command(bench, common, console);
    }
    if (parameters_app.parsed()) {
        return parameters_command(console);
    }
    return doctor_app.parsed() ? doctor_command(console) : window_command(window, common, console);
}

} // namespace

int run_command_line(std::vector<std::string> words, const Console& console) noexcept {
    const auto fail = [&](const char* message, int code) {
        console.err << "tumble: " << message << '\n';
        return code;
    };
    try {
        return parse_and_run(std::move(words), console);
    } catch (const InputError& error) {
        return fail(error.what(), exit_code::bad_input);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", exit_code::failed);
    } catch (const std::exception& error) {
        return fail(error.what(), exit_code::failed);
    }
}

} // namespace tumble
