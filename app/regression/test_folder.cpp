#include "app/regression/test_folder.hpp"

#include "app/io/toml_values.hpp"
#include "render/renderer.hpp"
#include "sim/errors.hpp"
#include "sim/measure.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace tumble {
namespace {

constexpr size_t max_bytes = size_t{1} << 20U;
constexpr int64_t test_format = 1;
constexpr std::string_view tolerance_prefix = "long.tolerance.";

NamedValues named(const Measurements& it, uint32_t particles) {
    return {{"particles", particles},       {"kinetic_energy", it.kinetic_energy},
            {"mean_x", it.mean_position.x}, {"mean_y", it.mean_position.y},
            {"mean_z", it.mean_position.z}, {"spread_x", it.spread.x},
            {"spread_y", it.spread.y},      {"spread_z", it.spread.z}};
}

/// Throws `ParameterError`.
void read_plan_entry(const std::string& key, const toml::node& node, TestPlan& plan) {
    const auto whole = [&](const toml::node* value, int64_t min, int64_t max) {
        const int64_t number = value != nullptr ? value->value_or(min - 1) : min - 1;
        if (number < min || number > max) {
            throw ParameterError(key,
                                 std::format("expected whole numbers from {} to {}", min, max));
        }
        return static_cast<uint32_t>(number);
    };
    std::vector<std::string> keys{"format", "size", "stored.picture", "short.frames",
                                  "long.frames"};
    for (const auto& [name, value] : named({}, 0)) {
        keys.push_back(std::string(tolerance_prefix) + name);
    }
    if (std::ranges::count(keys, key) == 0) {
        throw ParameterError(key,
                             std::format("no such key; did you mean {}?", nearest_word(key, keys)));
    }
    if (key == "format") {
        if (node.value<int64_t>() != test_format) {
            throw ParameterError(
                key, std::format("this version of Tumble reads format {}", test_format));
        }
    } else if (key == "size") {
        const toml::array* pair = node.as_array();
        for (int axis = 0; axis < 2; ++axis) {
            const toml::node* side =
                pair != nullptr && pair->size() == 2 ? pair->get(axis) : nullptr;
            plan.size[axis] = static_cast<int>(whole(side, 1, render::max_picture_side));
        }
    } else if (key == "stored.picture") {
        if (!node.is_boolean()) {
            throw ParameterError(key, "expected true or false");
        }
        plan.stored_picture = node.value_or(false);
    } else if (key.ends_with(".frames")) {
        (key == "short.frames" ? plan.short_frames : plan.long_frames) =
            whole(&node, 0, 1'000'000'000);
    } else if (const double tolerance = node.value_or(-1.0); tolerance >= 0) {
        plan.tolerances[key.substr(tolerance_prefix.size())] = tolerance;
    } else {
        throw ParameterError(key, "expected a number that is not negative");
    }
}

bool is_test(const fs::path& folder) {
    return fs::exists(folder / test_file::scene) || fs::exists(folder / test_file::plan);
}

} // namespace

TestPlan read_plan(const fs::path& folder) {
    const std::string label = (folder / test_file::plan).string();
    TestPlan plan;
    visit_leaves(parse_toml(read_file(label, max_bytes), label), "",
                 [&](const std::string& key, const toml::node& node) {
                     try {
                         read_plan_entry(key, node, plan);
                     } catch (const ParameterError& error) {
                         throw InputError(std::format("{}:{}: {}", label, node.source().begin.line,
                                                      error.what()));
                     }
                 });
    if (!plan.tolerances.empty() && !plan.long_frames) {
        throw InputError(label + ": long.frames: the tolerances need it");
    }
    return plan;
}

void write_plan(const fs::path& folder, const TestPlan& plan) {
    std::string text = std::format("# What `tumble check` compares. Remove a part to skip it.\n"
                                   "format = {}\nsize = [{}, {}]\n\n"
                                   "# A picture of a stored state: tests the drawing alone.\n"
                                   "[stored]\npicture = {}\n",
                                   test_format, plan.size.x, plan.size.y, plan.stored_picture);
    if (plan.short_frames) {
        text +=
            std::format("\n# A picture after a run that is too short for rounding errors to show.\n"
                        "[short]\nframes = {}\n",
                        *plan.short_frames);
    }
    if (plan.long_frames) {
        text += std::format("\n# Measurements after a long run, each within this much of "
                            "expected.json (SI units).\n"
                            "[long]\nframes = {}\n\n[long.tolerance]\n",
                            *plan.long_frames);
        for (const auto& [name, tolerance] : plan.tolerances) {
            text += std::format("{} = {:.3g}\n", name, tolerance);
        }
    }
    write_file(folder / test_file::plan, text);
}

NamedValues read_expected(const fs::path& folder) {
    const fs::path path = folder / test_file::measurements;
    try {
        return nlohmann::json::parse(read_file(path, max_bytes)).get<NamedValues>();
    } catch (const nlohmann::json::exception& error) {
        throw InputError(std::format("{}: {}", path.string(), error.what()));
    }
}

void write_expected(const fs::path& folder, const NamedValues& values) {
    write_file(folder / test_file::measurements, nlohmann::json(values).dump(2) + '\n');
}

NamedValues measurements_of(const SavedRun& run) {
    const Domain& domain = run.script.domain;
    return named(measure(run.particles, Coordinates::spanning(domain.min, domain.max)),
                 run.particles.size());
}

std::vector<fs::path> find_tests(const fs::path& path) {
    if (!fs::is_directory(path)) {
        throw InputError(std::format("{}: no such folder", path.string()));
    }
    if (is_test(path)) {
        return {path};
    }
    std::vector<fs::path> tests;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
        if (entry.is_directory() && is_test(entry.path())) {
            tests.push_back(entry.path());
        }
    }
    if (tests.empty()) {
        throw InputError(std::format("{}: holds no test; a test is a folder with a {}",
                                     path.string(), test_file::scene));
    }
    std::ranges::sort(tests);
    return tests;
}

} // namespace tumble
