// The benchmark cases. docs/performance.md defines each one.
#pragma once

#include "app/cli/commands.hpp"
#include "sim/scene/scene.hpp"

#include <nlohmann/json.hpp>

namespace tumble {

/// `us` is the figure, `check` is whether the output was right, and the rest are for comparison.
using BenchResult = nlohmann::ordered_json;

struct BenchSetup {
    Platform& platform;
    SortChoice sort;
    uint32_t particles;
};

BenchResult bench_sort(const BenchSetup& setup);
BenchResult bench_pile(const BenchSetup& setup);
BenchResult bench_frame(const BenchSetup& setup);
BenchResult bench_draw(const BenchSetup& setup);
BenchResult bench_draw_lit(const BenchSetup& setup);

/// Empty unless the pile is defined for that many spheres.
std::optional<Scene> pile_scene(uint32_t particles, uint32_t steps_per_frame);

} // namespace tumble
