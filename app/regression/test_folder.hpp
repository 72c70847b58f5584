// The files of a regression test. docs/regression-tests.md describes them.
#pragma once

#include "app/io/files.hpp"
#include "sim/simulation.hpp"

#include <map>

namespace tumble {

namespace test_file {
// The user's: --update never changes these two.
constexpr std::string_view scene = "scene.toml";
constexpr std::string_view plan = "test.toml";
// The goldens.
constexpr std::string_view stored_state = "stored.checkpoint";
constexpr std::string_view stored_picture = "stored.png";
constexpr std::string_view short_picture = "short.png";
constexpr std::string_view measurements = "expected.json";
} // namespace test_file

using NamedValues = std::map<std::string, double>;

/// What a test compares. A part that is left out is reported as skipped.
struct TestPlan {
    glm::ivec2 size{960, 540};
    bool stored_picture = false;
    std::optional<uint32_t> short_frames;
    std::optional<uint32_t> long_frames;
    NamedValues tolerances; ///< The half-width of each measurement's band.
};

/// Throws `InputError` with the file, line and key.
TestPlan read_plan(const fs::path& folder);
void write_plan(const fs::path& folder, const TestPlan& plan);

NamedValues read_expected(const fs::path& folder);
void write_expected(const fs::path& folder, const NamedValues& values);

/// Every measurement that a test can name.
NamedValues measurements_of(const SavedRun& run);

/// The test folders at or below the path, in order.
std::vector<fs::path> find_tests(const fs::path& path);

} // namespace tumble
