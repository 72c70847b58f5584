// `tumble bench`: runs each case at each of its sizes, and prints and saves the results.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/io/scene_assets.hpp"
#include "render/particle_buffers.hpp"
#include "sim/errors.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/solver.hpp"

#include <format>

namespace tumble {
namespace {

enum class Needs {
    device,
    chute_state,
    picture,
    interop_if_possible ///< For baselines only.
};

struct Case {
    std::string name;
    BenchResult (*run)(const BenchSetup&);
    Needs needs;
    std::vector<uint32_t> sizes;
    uint32_t bytes_moved; ///< For each particle, at the least: read and written.
};

std::vector<Case> chosen_cases(const std::vector<std::string>& names) {
    std::vector<Case> all{
        {"sort",
         bench_sort,
         Needs::interop_if_possible,
         {16'384, 131'072, 1'048'576, 16'777'216},
         16},
        {"pile", bench_pile, Needs::device, {16'384, 131'072, 1'048'576, 8'388'608}, 64},
        {"chute", bench_chute, Needs::chute_state, {32'000, 1'024'000, 8'192'000}, 96},
        {"drum", bench_drum, Needs::device, {1'000'000}, 96},
        {"dam", bench_dam, Needs::device, {128'310, 1'009'050, 8'098'440}, 128},
        {"surface", bench_surface, Needs::picture, {1'009'050}, 20},
        {"draw", bench_draw, Needs::picture, {15'625, 1'061'208, 16'777'216}, 20},
        {"draw-lit", bench_draw_lit, Needs::picture, {15'625, 1'061'208, 16'777'216}, 20},
        {"frame", bench_frame, Needs::picture, {16'384, 1'048'576, 8'388'608, 67'108'864}, 136},
        {"window", bench_window, Needs::picture, {16'384, 1'048'576, 8'388'608}, 136}};
    std::vector<std::string> known;
    std::ranges::transform(all, std::back_inserter(known), &Case::name);
    std::vector<Case> chosen;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(all, name, &Case::name);
        if (found == all.end()) {
            throw InputError(
                std::format("{}: no such case; did you mean {}?", name, nearest_word(name, known)));
        }
        chosen.push_back(*found);
    }
    return names.empty() ? all : chosen;
}

Platform open_for(const Case& it, const PlatformRequest& request) {
    if (it.needs == Needs::picture) {
        return open_headless_platform(request, true);
    }
    try {
        if (it.needs == Needs::interop_if_possible && !survey_cuda().cards.empty()) {
            return open_headless_platform(request, true);
        }
    } catch (const render::GraphicsError&) { // NOLINT(bugprone-empty-catch): go on without OpenGL.
    }
    return open_platform({request.device, std::nullopt}, nullptr);
}

/// Empty if there is none.
fs::path find_chute_state(const BenchOptions& options) {
    const char* const data = std::getenv("TUMBLE_TEST_DATA");
    return !options.chute_state.empty() || data == nullptr
               ? options.chute_state
               : fs::path(data) / "reference/lammps/chute.data";
}

/// Empty if the size can run.
std::string_view reason_to_skip(const BenchOptions& options, const Platform& platform,
                                uint32_t size) {
    const bool slow = platform.device->backend() == Backend::cpu ||
                      (platform.context && platform.context->info().software);
    if (size > options.max_particles.value_or(slow ? 131'072 : max_particles)) {
        return "above --max-particles";
    }
    const uint64_t needed = size * solver_bytes_per_particle;
    if (needed > platform.device->free_bytes().value_or(needed) ||
        (platform.context && size > render::ParticleBuffers::capacity())) {
        return "too large for this device";
    }
    return {};
}

/// The time of a plain copy that moves as many bytes, in a train that shares one wait.
double floor_microseconds(Device& device, size_t bytes) {
    constexpr int train = 20;
    const Array<std::byte> from(device, bytes / 2);
    Array<std::byte> to(device, from.size());
    const auto copy_all = [&] {
        for (int copy = 0; copy < train; ++copy) {
            to.copy_from(from);
        }
        device.synchronize();
    };
    return median_microseconds([] {}, copy_all) / train;
}

std::string describe(const BenchResult& result) {
    std::string text = std::format("{:.1f} us", result["us"].get<double>());
    if (result.contains("check")) {
        text += result["check"].get<bool>() ? ", check passed" : ", CHECK FAILED";
    }
    for (const auto& [key, value] : result.items()) {
        if (key != "us" && key != "particles" && value.is_number()) {
            text += std::format("\n{:24}{:<28}{:.5g}", "", key, value.get<double>());
        }
    }
    return text;
}

void name_platform(const std::string& name, const Platform& platform, BenchResult& report,
                   const Console& console) {
    report["device"] = platform.device->name();
    if (platform.context) {
        report["renderer"] = platform.context->info().renderer;
    }
    console.out << std::format("{} on {}\n", name, platform.device->name());
}

void add_result(const std::string& name, uint32_t particles, const BenchResult& measured,
                BenchResult& report, const Console& console) {
    console.out << describe(measured) << '\n';
    report["results"].push_back({{"case", name}, {"particles", particles}});
    report["results"].back().update(measured);
}

void run_cases(const BenchOptions& options, const SimulatingOptions& common, BenchResult& report,
               const Console& console) {
    const std::vector<Case> cases = chosen_cases(options.cases);
    if (!common.settings.empty()) {
        throw InputError("--set: the benchmark cases are fixed; time your own scene with --scene");
    }
    const fs::path chute_state = find_chute_state(options);
    prepare_outputs({}, {}, {chute_state}, {}, {options.json});
    for (const Case& it : cases) {
        if (it.needs == Needs::chute_state && chute_state.empty()) {
            const std::string problem = "chute needs LAMMPS's bench/data.chute: name it with "
                                        "--chute-state, or set TUMBLE_TEST_DATA";
            if (!options.cases.empty()) {
                throw InputError(problem);
            }
            console.out << "skipped: " << problem << '\n';
            continue;
        }
        Platform platform = open_for(it, common.platform);
        name_platform(it.name, platform, report, console);
        for (const uint32_t size : it.sizes) {
            console.out << std::format("{:>10} particles  ", size) << std::flush;
            if (const std::string_view reason = reason_to_skip(options, platform, size);
                !reason.empty()) {
                console.out << "skipped: " << reason << '\n';
                continue;
            }
            BenchResult measured = it.run({platform, common.sort, size, chute_state});
            measured["floor_us"] =
                floor_microseconds(*platform.device, size_t{size} * it.bytes_moved);
            add_result(it.name, size, measured, report, console);
        }
    }
}

void run_scene(const BenchOptions& options, const SimulatingOptions& common, BenchResult& report,
               const Console& console) {
    Document document(find_scene(options.scene), common.settings);
    prepare_outputs({}, document.scene(), inputs_of(document.scene(), document.source()), {},
                    {options.json});
    Platform platform = open_headless_platform(common.platform, true);
    name_platform(options.scene, platform, report, console);
    const BenchResult measured = time_window(platform, common.sort, std::move(document),
                                             static_cast<uint32_t>(options.frames.value_or(100)));
    console.out << std::format("{:>10} particles  ", measured["particles"].dump());
    add_result("window", measured["particles"], measured, report, console);
}

} // namespace

int bench_command(const BenchOptions& options, const SimulatingOptions& common,
                  const Console& console) {
    BenchResult report{{"device", ""}, {"results", BenchResult::array()}};
    (options.scene.empty() ? run_cases : run_scene)(options, common, report, console);
    if (!options.json.empty()) {
        write_file(options.json, report.dump(2) + '\n');
    }
    const auto passed = [](const BenchResult& it) { return it.value("check", true); };
    return std::ranges::all_of(report["results"], passed) ? exit_code::success : exit_code::differs;
}

} // namespace tumble
