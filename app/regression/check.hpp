// Runs a test's scene, and compares the outcome with its goldens or stores it as them.
#pragma once

#include "app/frame/frame_loop.hpp"
#include "app/regression/test_folder.hpp"
#include "render/image.hpp"

namespace tumble {

/// The states that a plan asks for.
struct Observation {
    std::optional<SavedRun> after_short;
    SavedRun at_end;
};

/// Needs no context. If stopped, it returns early with states that mean nothing.
Observation observe(Platform& platform, const Scene& scene, const TestPlan& plan,
                    SortChoice sort = {}, const std::stop_token& stop = {});

/// Needs a context.
void write_goldens(Platform& platform, const fs::path& folder, const TestPlan& plan,
                   const Observation& observed);

enum class Verdict { passed, failed, skipped };
constexpr auto names_of(Verdict /*tag*/) {
    return std::to_array<std::string_view>({"passed", "failed", "skipped"});
}

struct CheckResult {
    std::string name;
    Verdict verdict;
    std::string detail;
    /// For a failed picture, those of "expected", "actual" and "difference" that exist.
    std::vector<std::pair<std::string, render::Image>> pictures{};
};

struct TestResult {
    std::string folder;
    std::vector<CheckResult> checks;
    double seconds = 0;
};

/// A missing or unreadable golden, or an unstable run, is a failure. With no context, pictures are
/// skipped.
std::vector<CheckResult> check_test(Platform& platform, const fs::path& folder, const Scene& scene,
                                    const TestPlan& plan, SortChoice sort);

} // namespace tumble
