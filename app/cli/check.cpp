// `tumble check`: runs test folders, or with --update records their goldens.
#include "app/cli/commands.hpp"
#include "app/io/scene_file.hpp"
#include "app/regression/calibration.hpp"
#include "app/regression/check_report.hpp"
#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

struct Test {
    fs::path folder;
    Scene scene;
    std::optional<TestPlan> plan;
};

/// All of them first, so that a typing mistake in the last does not wait for the others to run.
std::vector<Test> load_tests(const CheckOptions& options, const SimulatingOptions& common) {
    std::vector<Test> tests;
    for (const std::string& path : options.paths) {
        for (const fs::path& folder : find_tests(path)) {
            Test& test = tests.emplace_back(
                folder, load_scene(read_scene(folder / test_file::scene), common.settings));
            if (fs::exists(fs::symlink_status(folder / test_file::plan))) {
                test.plan = read_plan(folder);
            }
        }
    }
    return tests;
}

/// A check can skip its pictures where there is no OpenGL; an update cannot.
Platform open_for_checks(const PlatformRequest& request, bool updating) {
    try {
        return open_headless_platform(request, true);
    } catch (const render::GraphicsError&) {
        if (updating) {
            throw;
        }
        return open_headless_platform(request, false);
    }
}

void update(Platform& platform, Test& test, SortChoice sort, const Console& console) {
    const auto frames =
        static_cast<uint32_t>(std::min(frame_at(test.scene, test.scene.simulation.duration), 1e9));
    const TestPlan plan = test.plan ? *test.plan : calibrate(*platform.device, test.scene, frames);
    write_goldens(platform, test.folder, plan, observe(platform, test.scene, plan, sort));
    if (!test.plan) {
        write_plan(test.folder, plan);
    }
    console.out << (test.plan ? "updated " : "created ") << test.folder.string() << '\n';
    test.plan = plan;
}

TestResult run_test(Platform& platform, const Test& test, SortChoice sort) {
    TestResult result{test.folder.string(), {}, 0};
    if (!test.plan) {
        result.checks = {
            {"plan", Verdict::failed, "there is no test.toml; --update makes it and the goldens"}};
        return result;
    }
    result.seconds = wall_microseconds([&] {
                         result.checks =
                             check_test(platform, test.folder, test.scene, *test.plan, sort);
                     }) /
                     1e6;
    return result;
}

} // namespace

int check_command(const CheckOptions& options, const SimulatingOptions& common,
                  const Console& console) {
    std::vector<Test> tests = load_tests(options, common);
    if (!options.junit.empty()) {
        prepare_output(options.junit);
    }
    if (options.update && !common.settings.empty()) {
        throw InputError("--update would record goldens that the scene does not give; make the "
                         "change in scene.toml instead of --set");
    }
    Platform platform = open_for_checks(common.platform, options.update);
    print_advice(platform, console);
    if (options.update) {
        for (Test& test : tests) {
            update(platform, test, common.sort, console);
        }
    }
    std::vector<TestResult> results;
    for (const Test& test : tests) {
        console.out << test.folder.string() << '\n' << std::flush;
        for (const CheckResult& check :
             results.emplace_back(run_test(platform, test, common.sort)).checks) {
            console.out << std::format("  {:<8}{:<16}{}\n",
                                       check.verdict == Verdict::failed ? "FAILED"
                                                                        : name_of(check.verdict),
                                       check.name, check.detail);
        }
    }

    if (!options.junit.empty()) {
        write_junit(options.junit, results);
    }
    const size_t failed = count_of(results, Verdict::failed);
    const fs::path output = options.output.empty() ? "tumble-check" : options.output;
    // An earlier page is replaced even on success, or it would go on showing failures.
    if (failed > 0 || !options.output.empty() || fs::exists(output / "index.html")) {
        prepare_folder(output);
        write_check_page(output, results);
        console.out << "details: " << (output / "index.html").string() << '\n';
    }
    console.out << std::format("{} passed, {} failed, {} skipped\n",
                               count_of(results, Verdict::passed), failed,
                               count_of(results, Verdict::skipped));
    return failed > 0 ? exit_code::differs : exit_code::success;
}

} // namespace tumble
