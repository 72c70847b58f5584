// The benchmark cases. docs/performance.md defines each one.
#pragma once

#include "app/cli/commands.hpp"
#include "app/frame/frame_loop.hpp"
#include "app/workbench/document.hpp"

#include <nlohmann/json.hpp>

namespace tumble {

/// `us` is the figure, `check` is whether the output was right, and the rest are for comparison.
using BenchResult = nlohmann::ordered_json;

struct BenchSetup {
    Platform& platform;
    SortChoice sort;
    uint32_t particles;
    fs::path chute_state{};
};

/// Runs `frame` until the loop has done `steps` more, and returns the microseconds for each.
template <class Frame> double time_steps(FrameLoop& loop, uint32_t steps, const Frame& frame) {
    loop.finish();
    const uint64_t end = loop.simulation().steps() + steps;
    return wall_microseconds([&] {
               while (loop.simulation().steps() < end) {
                   frame();
               }
               loop.finish();
           }) /
           steps;
}

BenchResult bench_sort(const BenchSetup& setup);
BenchResult bench_pile(const BenchSetup& setup);
BenchResult bench_chute(const BenchSetup& setup);
BenchResult bench_drum(const BenchSetup& setup);
BenchResult bench_dam(const BenchSetup& setup);
BenchResult bench_surface(const BenchSetup& setup);
BenchResult bench_frame(const BenchSetup& setup);
BenchResult bench_window(const BenchSetup& setup);
BenchResult bench_draw(const BenchSetup& setup);
BenchResult bench_draw_lit(const BenchSetup& setup);

/// The `window` case for any scene. A tenth as many frames come first, and are not timed.
BenchResult time_window(Platform& platform, SortChoice sort, Document document, uint32_t frames);

/// `state` is LAMMPS's bench/data.chute.
Scene chute_scene(const fs::path& state, glm::ivec2 copies);

/// Empty unless the pile is defined for that many spheres.
std::optional<Scene> pile_scene(uint32_t particles, uint32_t steps_per_frame);

} // namespace tumble
