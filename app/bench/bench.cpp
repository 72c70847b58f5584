// `tumble bench`: runs each case at each of its sizes, and prints and saves the results.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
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
        if (key != "us" && value.is_number()) {
            text += std::format("\n{:24}{:<28}{:.5g}", "", key, value.get<double>());
        }
    }
    return text;
}

} // namespace

int bench_command(const BenchOptions& options, const SimulatingOptions& common,
                  const Console& console) {
    const std::vector<Case> cases = chosen_cases(options.cases);
    if (!common.settings.empty()) {
        throw InputError(
            "--set: the benchmark cases are fixed; time your own scene with `tumble run --report`");
    }
    if (!options.json.empty()) {
        prepare_output(options.json);
    }
    nlohmann::ordered_json report{{"device", ""}, {"results", BenchResult::array()}};
    const fs::path chute_state = find_chute_state(options);
    bool all_passed = true;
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
        report["device"] = platform.device->name();
        if (platform.context) {
            report["renderer"] = platform.context->info().renderer;
        }
        console.out << std::format("{} on {}\n", it.name, platform.device->name());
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
            console.out << describe(measured) << '\n';
            all_passed = all_passed && measured.value("check", true);
            report["results"].push_back({{"case", it.name}, {"particles", size}});
            report["results"].back().update(measured);
        }
    }
    if (!options.json.empty()) {
        write_file(options.json, report.dump(2) + '\n');
    }
    return all_passed ? exit_code::success : exit_code::differs;
}

} // namespace tumble
