// The commands and their options. Each returns an exit code, and throws for bad input or failure.
#pragma once

#include "app/cli/command_line.hpp"
#include "app/frame/platform.hpp"
#include "app/io/outputs.hpp"
#include "sim/sort/sorter.hpp"

namespace tumble {

/// What every simulating command takes.
struct SimulatingOptions {
    std::vector<std::string> settings;
    PlatformRequest platform;
    SortChoice sort;
};

struct WindowOptions {
    std::string scene; ///< Empty: the demo, at a size that suits the back end.
    fs::path resume;
    std::optional<glm::ivec2> size;
};

struct RunOptions {
    std::string scene;
    std::optional<int64_t> frames;
    std::optional<int64_t> steps;
    std::optional<double> time;
    fs::path capture;
    fs::path video;
    std::optional<glm::ivec2> size;
    fs::path resume;
    OutputPlan outputs;
    fs::path report;

    [[nodiscard]] bool has_pictures() const { return !capture.empty() || !video.empty(); }
};

struct InspectOptions {
    fs::path file;
    int64_t frame = 0;
    bool json = false;
};

struct CompareOptions {
    fs::path expected;
    fs::path actual;
    fs::path difference;
};

struct CheckOptions {
    std::vector<std::string> paths;
    bool update = false;
    fs::path junit;
    fs::path output;
};

struct BenchOptions {
    std::vector<std::string> cases;
    std::optional<int64_t> max_particles;
    fs::path json;
    fs::path chute_state;
    std::string scene; ///< In place of the cases.
    std::optional<int64_t> frames;
};

int window_command(const WindowOptions& options, const SimulatingOptions& common,
                   const Console& console);
int run_command(const RunOptions& options, const SimulatingOptions& common, const Console& console);
int inspect_command(const InspectOptions& options, const Console& console);
int compare_command(const CompareOptions& options, const Console& console);
int check_command(const CheckOptions& options, const SimulatingOptions& common,
                  const Console& console);
int bench_command(const BenchOptions& options, const SimulatingOptions& common,
                  const Console& console);
int parameters_command(const Console& console);
int doctor_command(const Console& console);

/// Says in one line why the platform is not the fastest kind, if it is not.
inline void print_advice(const Platform& platform, const Console& console) {
    if (!platform.advice.empty()) {
        console.err << "tumble: " << platform.advice << '\n';
    }
}

} // namespace tumble
