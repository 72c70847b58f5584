#include "app/regression/check.hpp"

#include "app/frame/shot.hpp"
#include "app/io/checkpoint.hpp"
#include "app/io/png.hpp"
#include "app/regression/calibration.hpp"
#include "app/regression/image_difference.hpp"
#include "render/readback.hpp"
#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

render::Image picture_of(Platform& platform, const SavedRun& run, glm::ivec2 size) {
    FrameLoop loop(platform, run);
    render::Renderer renderer;
    const Scene& scene = run.moment.scene;
    loop.draw(renderer, shot_of(scene, loop.facts(), size, scene.look.quality));
    return render::read_image(renderer.picture());
}

/// Runs `check`, whose bad input can only be a golden.
template <class Check> CheckResult guarded(const std::string& name, const Check& check) {
    CheckResult result{name, Verdict::failed, {}};
    try {
        check(result);
    } catch (const InputError& error) {
        result.detail = std::format("{}; --update writes new goldens", error.what());
    }
    return result;
}

void check_picture(Platform& platform, const SavedRun& run, const fs::path& golden, glm::ivec2 size,
                   CheckResult& result) {
    if (!platform.context) {
        read_png(golden);
        result.verdict = Verdict::skipped;
        result.detail = "this machine has no OpenGL 4.5";
        return;
    }
    result.pictures = {{"actual", picture_of(platform, run, size)}};
    render::Image expected = read_png(golden);
    ImageDifference difference = compare_images(expected, result.pictures[0].second);
    result.detail = difference.summary;
    if (difference.alike) {
        result.verdict = Verdict::passed;
        result.pictures.clear();
    } else {
        result.pictures.emplace(result.pictures.begin(), "expected", std::move(expected));
        result.pictures.emplace_back("difference", std::move(difference.picture));
    }
}

void check_measurements(const fs::path& folder, const TestPlan& plan, const SavedRun& run,
                        std::vector<CheckResult>& results) {
    for (const auto& measured : measurements_of(run)) {
        const std::string& name = measured.first;
        results.push_back(guarded(name, [&](CheckResult& result) {
            if (!plan.tolerances.contains(name)) {
                result = {name, Verdict::skipped, "test.toml gives it no tolerance"};
                return;
            }
            const NamedValues expected = read_expected(folder);
            if (!expected.contains(name)) {
                throw InputError(std::format("{} lacks it", test_file::measurements));
            }
            const bool inside =
                std::abs(measured.second - expected.at(name)) <= plan.tolerances.at(name);
            result.verdict = inside ? Verdict::passed : Verdict::failed;
            result.detail = std::format("{:.6g}, expected {:.6g} ± {:.3g}", measured.second,
                                        expected.at(name), plan.tolerances.at(name));
        }));
    }
}

} // namespace

Observation observe(Platform& platform, const Scene& scene, const TestPlan& plan, SortChoice sort,
                    const std::stop_token& stop) {
    FrameLoop loop(platform, scene, sort);
    Simulation& simulation = loop.simulation();
    Observation observed;
    const uint32_t end = plan.long_frames.value_or(plan.short_frames.value_or(0));
    for (const uint32_t last = std::max(end, plan.short_frames.value_or(0)); !stop.stop_requested();
         loop.advance()) {
        simulation.check_stability();
        if (simulation.frame() == plan.short_frames) {
            observed.after_short = simulation.save();
            observed.after_short->moment.scene = for_short_picture(simulation.scene());
        }
        if (simulation.frame() == end) {
            observed.at_end = simulation.save();
        }
        if (simulation.frame() == last) {
            break;
        }
    }
    return observed;
}

void write_goldens(Platform& platform, const fs::path& folder, const TestPlan& plan,
                   const Observation& observed) {
    // A link in someone else's folder must not lead a write out of it.
    const auto inside = [&](std::string_view name) {
        if (fs::is_symlink(folder / name)) {
            fs::remove(folder / name);
        }
        return folder / name;
    };
    if (plan.stored_picture) {
        write_png(inside(test_file::stored_picture),
                  picture_of(platform, observed.at_end, plan.size));
        write_checkpoint(inside(test_file::stored_state), observed.at_end);
    }
    if (observed.after_short) {
        write_png(inside(test_file::short_picture),
                  picture_of(platform, *observed.after_short, plan.size));
    }
    if (plan.long_frames) {
        write_expected(inside(test_file::measurements).parent_path(),
                       measurements_of(observed.at_end));
    }
}

std::vector<CheckResult> check_test(Platform& platform, const fs::path& folder, const Scene& scene,
                                    const TestPlan& plan, SortChoice sort) {
    std::vector<CheckResult> results;
    const auto add = [&](const std::string& name, bool wanted, const auto& check) {
        results.push_back(wanted ? guarded(name, check)
                                 : CheckResult{name, Verdict::skipped, "not in test.toml"});
    };
    add("stored picture", plan.stored_picture, [&](CheckResult& result) {
        check_picture(platform, read_checkpoint(folder / test_file::stored_state).run,
                      folder / test_file::stored_picture, plan.size, result);
    });
    try {
        const Observation observed = observe(platform, scene, plan, sort);
        add("short run", observed.after_short.has_value(), [&](CheckResult& result) {
            check_picture(platform, observed.after_short.value(), folder / test_file::short_picture,
                          plan.size, result);
        });
        check_measurements(folder, plan, observed.at_end, results);
    } catch (const InstabilityError& error) {
        results.push_back({"run", Verdict::failed, error.what()});
    }
    return results;
}

} // namespace tumble
