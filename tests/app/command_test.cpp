// The commands, as typed.
#include "app/io/png.hpp"
#include "tests/support/program.hpp"

namespace tumble {
namespace {

class Command : public testing::Test {
protected:
    static Outcome run_small(std::vector<std::string> options) {
        options.insert(options.begin(), {"run", "demo", "--set", "particles.0.count=300"});
        return run_tumble(options);
    }

    nlohmann::json report_of(std::vector<std::string> options) {
        options.insert(options.end(), {"--report", folder_ / "report.json"});
        const Outcome outcome = run_small(options);
        EXPECT_EQ(outcome.code, 0) << outcome.err;
        return folder_.json("report.json");
    }

    ScratchFolder folder_;
};

TEST_F(Command, FramesStepsAndTimeStopAtTheSamePlace) {
    const std::vector<std::string> clock{"--set", "simulation.frame_time=0.01", "--set",
                                         "simulation.time_step=0.001"};
    const auto stop = [&](const std::string& option, const std::string& value) {
        std::vector<std::string> words = clock;
        words.insert(words.end(), {option, value});
        return report_of(words);
    };
    const nlohmann::json by_frames = stop("--frames", "7");
    EXPECT_EQ(by_frames["steps"], 70);
    EXPECT_EQ(stop("--steps", "70")["state_hash"], by_frames["state_hash"]);
    EXPECT_EQ(stop("--time", "0.07")["state_hash"], by_frames["state_hash"]);
    EXPECT_NE(stop("--steps", "71")["state_hash"], by_frames["state_hash"]);
    EXPECT_NEAR(stop("--steps", "37")["time"], 0.037, 1e-12);
    EXPECT_EQ(stop("--time", "0.0365")["steps"], 37);
    EXPECT_EQ(stop("--frames", "0")["steps"], 0);
}

TEST_F(Command, TheReportAndTheExportDescribeTheSameState) {
    const nlohmann::json report =
        report_of({"--frames", "30", "--sort", "radix", "--export", folder_ / "out/state.csv"});
    EXPECT_EQ(report["transfer"], "none");
    EXPECT_EQ(report["sort"], "radix");
    EXPECT_EQ(report["particles"], 300);
    EXPECT_EQ(report["timings_us"].size(), 7U);

    std::istringstream csv(folder_.read("out/state.csv"));
    std::string line;
    std::getline(csv, line);
    EXPECT_EQ(line, "id,x,y,z,vx,vy,vz,radius");
    int rows = 0;
    double energy = 0;
    for (; std::getline(csv, line); ++rows) {
        const auto row = nlohmann::json::parse('[' + line + ']').get<std::array<double, 8>>();
        EXPECT_EQ(row[0], rows);
        const double mass = 1000 * 4.18879020479 * std::pow(row[7], 3);
        energy += mass / 2 * (row[4] * row[4] + row[5] * row[5] + row[6] * row[6]);
    }
    EXPECT_EQ(rows, 300);
    EXPECT_NEAR(report["kinetic_energy"], energy, 1e-5 * energy);
}

TEST_F(Command, CaptureWritesTheInitialStateAndEachFrameWithoutChangingTheRun) {
    const nlohmann::json filmed =
        report_of({"--frames", "12", "--capture", folder_ / "film", "--size", "161x90"});
    EXPECT_NE(filmed["transfer"], "none");
    EXPECT_EQ(filmed["state_hash"], report_of({"--frames", "12"})["state_hash"]);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "film"), {}), 13);
    const std::string first = folder_ / "film/frame_00000.png";
    EXPECT_EQ(read_png(first).size, glm::ivec2(161, 90));

    EXPECT_EQ(run_tumble({"compare", first, first}).code, 0);
    EXPECT_EQ(run_tumble(
                  {"compare", first, folder_ / "film/frame_00012.png", "--diff", folder_ / "d.png"})
                  .code,
              1);
    EXPECT_EQ(read_png(folder_ / "d.png").size, glm::ivec2(161, 90));
}

TEST_F(Command, BadInputGivesOneLineAndCodeTwo) {
    const std::string scene = folder_.write("bad.toml", "[spheres]\nstifness = 1\n");
    const std::string good = folder_.write("good.toml", "format = 1");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"run", scene},
         "bad.toml:2: spheres.stifness: no such key; did you mean spheres.stiffness?"},
        {{scene}, "bad.toml:2"},
        {{"run", "nowhere.toml"}, "built-in scenes are"},
        {{"run", folder_.write("empty.toml", "")}, "the file is empty"},
        {{"run"}, "SCENE"},
        {{"rnu", "demo"}, "did you mean run?"},
        {{"run", "demo", "--frame", "3"}, "did you mean --frames?"},
        {{"run", "demo", "--frames", "-3"}, "--frames: expected a whole number"},
        {{"run", "demo", "--time", "nan"}, "--time: expected a number"},
        {{"run", "demo", "--frames", "3", "--steps", "4"}, "excludes"},
        {{"run", "demo", "--sort", "quick"}, "auto|thrust|radix|incremental"},
        {{"run", "demo", "--transfer", "none"}, "auto|interop|copy"},
        {{"run", "demo", "--size", "640"}, "WIDTHxHEIGHT"},
        {{"run", "demo", "--backend", "cpu", "--transfer", "interop"}, "needs CUDA"},
        {{"run", "demo", "--export", "state.xyz"}, ".csv"},
        {{"run", "demo", "--capture", scene}, "cannot make the folder"},
        {{"run", good, "--report", good}, "overwrite"},
        {{"compare", scene, scene}, "not a readable PNG"},
        {{"compare", folder_ / "a.png", scene}, "cannot read"},
        {{"bench", "pyle"}, "did you mean pile?"},
        {{"bench", "pile", "--scene", "demo"}, "excludes"},
        {{"bench", "pile", "--frames", "3"}, "requires --scene"},
        {{"bench", "--scene", good, "--json", good}, "overwrite"},
        {{"bench", "chute", "--chute-state", good, "--json", good}, "overwrite"},
    };
    for (const auto& [words, message] : cases) {
        const Outcome outcome = run_tumble(words);
        EXPECT_EQ(outcome.code, 2) << message;
        EXPECT_TRUE(contains(outcome.err, message));
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }
}

TEST_F(Command, AnUnstableRunGivesCodeThreeAndKeepsEarlierOutput) {
    const std::string state = folder_.write("state.csv", "precious");
    const Outcome outcome =
        run_small({"--set", "particles.0.velocity=900,0,0", "--set", "simulation.time_step=0.001",
                   "--export", state, "--capture", folder_ / "film", "--size", "32x32"});
    EXPECT_EQ(outcome.code, 3);
    EXPECT_TRUE(contains(outcome.err, "simulation.time_step"));
    EXPECT_EQ(folder_.read("state.csv"), "precious");
    EXPECT_TRUE(fs::exists(folder_ / "film/frame_00000.png"));
    EXPECT_FALSE(fs::exists(folder_ / "film/frame_00001.png"));
}

TEST_F(Command, AFailedWriteGivesCodeThree) {
    if (!fs::exists("/dev/full")) {
        GTEST_SKIP() << "this system has no /dev/full";
    }
    EXPECT_EQ(run_small({"--frames", "1", "--report", "/dev/full"}).code, 3);
}

TEST_F(Command, DoctorNamesThePathThatARunThenTakes) {
    const nlohmann::json report =
        report_of({"--frames", "0", "--capture", folder_ / "film", "--size", "8x8"});
    const Outcome outcome = run_tumble({"doctor"});
    EXPECT_EQ(outcome.code, 0);
    EXPECT_TRUE(contains(outcome.out, "backend = " + report["backend"].get<std::string>()));
    EXPECT_TRUE(contains(outcome.out, "transfer = " + report["transfer"].get<std::string>()));
}

TEST_F(Command, TheParameterReferenceIsUpToDate) {
    EXPECT_EQ(run_tumble({"parameters"}).out,
              read_file(project_folder() / "docs/parameters.md", 1U << 20U))
        << "run: tumble parameters > docs/parameters.md";
}

TEST_F(Command, BenchmarksPassTheirChecksAtTheSmallestSize) {
    const Outcome outcome =
        run_tumble({"bench", "sort", "pile", "draw", "window", "--max-particles", "16384", "--json",
                    folder_ / "bench.json"});
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    const nlohmann::json results = folder_.json("bench.json")["results"];
    ASSERT_EQ(results.size(), 4U);
    for (const nlohmann::json& result : results) {
        EXPECT_EQ(result["check"], true) << result;
    }
    EXPECT_NEAR(results[1]["mean_height"], -0.944, 0.003);
}

TEST_F(Command, BenchTimesAnySceneInTheWindowAndWithout) {
    const Outcome outcome =
        run_tumble({"bench", "--scene", "demo", "--set", "particles.0.count=300", "--frames", "2",
                    "--json", folder_ / "bench.json"});
    ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    const nlohmann::json result = folder_.json("bench.json")["results"].at(0);
    EXPECT_EQ(result["particles"], 300);
    EXPECT_EQ(result["check"], true);
}

} // namespace
} // namespace tumble
