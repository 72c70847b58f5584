// Exports, series, checkpoints and resuming, through the command line.
#include "app/io/checkpoint.hpp"
#include "sim/measure.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/program.hpp"

#include <csignal>
#include <format>
#include <thread>

namespace tumble {
namespace {

using Options = std::vector<std::string>;

constexpr std::string_view materials =
    "[[material]]\nname = 'light'\n[[material]]\nname = 'heavy'\ndensity = 3000\n";

class Output : public BackendTest {
protected:
    Outcome run(Options options) {
        options.insert(options.begin(), {"run", "--backend", std::string(name_of(GetParam()))});
        return run_tumble(options);
    }
    std::string hash_after(Options options) {
        options.insert(options.end(), {"--report", folder_ / "report.json"});
        EXPECT_TRUE(succeeds(run(options)));
        return folder_.json("report.json")["state_hash"];
    }
    [[nodiscard]] size_t files_in(const std::string& folder) const {
        return std::ranges::distance(fs::directory_iterator(folder_ / folder));
    }

    ScratchFolder folder_;
    std::string seeds_ = folder_.write(
        "seed_00002.csv", "id,x,y,z,r,mass\n70,0,0,1.8,0.1,2\n900000,0.3,0,1.8,0.07,1\n");
    std::string scene_ = folder_.write("scene.toml", std::string(materials) + R"(
        [[particles]]
        file = 'seed_00002.csv'
        [[particles]]
        material = 'heavy'
        count = 200
        box = { min = [-0.5, -0.5, 0], max = [0.5, 0.5, 0.8] }
        velocity = [1, 0, -2]
        [[particles]]
        radius = 0.08
        sphere = { centre = [0.5, 0.5, 1.5], radius = 0.25 }
        time = 0.12
        [[event]]
        time = 0.15
        set.spheres.drag = 2)");
    std::string saved_ = folder_ / "run.checkpoint";
};
INSTANTIATE_ON_EACH_BACKEND(Output);

TEST_P(Output, WhatIsExportedComesBackWithoutLoss) {
    const std::string hash =
        hash_after({scene_, "--frames", "20", "--export", folder_ / "first.csv"});
    for (const std::string name : {"state.csv", "state.ply", "state.dump"}) {
        ASSERT_TRUE(succeeds(run({scene_, "--frames", "20", "--export", folder_ / name})));
        const std::string again = folder_.write(
            "again.toml", std::format("{}[[particles]]\nfile = '{}'", materials, name));
        EXPECT_EQ(hash_after({again, "--frames", "0", "--export", folder_ / "second.csv"}), hash)
            << name;
        EXPECT_EQ(folder_.read("second.csv"), folder_.read("first.csv")) << name;
    }
}

TEST_P(Output, ASeriesKeepsItsIntervalAndItsMaterial) {
    ASSERT_TRUE(succeeds(run({scene_, "--frames", "7", "--export", folder_ / "out/s{frame}.csv",
                              "--export-every", "3", "--export-material", "heavy"})));
    ASSERT_TRUE(succeeds(run(
        {scene_, "--frames", "6", "--export", folder_ / "six.csv", "--export-material", "heavy"})));
    EXPECT_EQ(files_in("out"), 3U);
    EXPECT_EQ(folder_.read("out/s00006.csv"), folder_.read("six.csv"));
    EXPECT_EQ(std::ranges::count(folder_.read("out/s00000.csv"), '\n'), 201);
}

TEST_P(Output, AResumeGivesTheBitsOfTheUnbrokenRunWithNoOtherFile) {
    const std::string unbroken = hash_after({scene_, "--steps", "200"});
    ASSERT_GT(folder_.json("report.json")["frames"], 15);
    EXPECT_NE(hash_after({scene_, "--steps", "37", "--checkpoint", saved_}), unbroken);
    EXPECT_EQ(hash_after({scene_, "--steps", "200", "--resume", saved_}), unbroken);
    fs::remove(scene_);
    fs::remove(seeds_);
    ASSERT_TRUE(succeeds(run({"--resume", saved_, "--frames", "12", "--checkpoint", saved_})));
    EXPECT_EQ(hash_after({"--resume", saved_, "--steps", "200"}), unbroken);
    EXPECT_TRUE(contains(run({"--resume", saved_, "--frames", "3"}).err, "already at frame 12"));
    EXPECT_TRUE(succeeds(run_tumble({"run", saved_, "--frames", "14", "--backend", "cpu"})));
}

TEST_P(Output, ASeriesGoesOnWithoutAGapOrARepeat) {
    const auto series = [&](const std::string& name, Options options) {
        options.insert(options.end(), {"--export", folder_ / name, "--export-every", "2"});
        ASSERT_TRUE(succeeds(run(options)));
    };
    series("whole/s.pvd", {scene_, "--frames", "14"});
    // The first run gets beyond its checkpoint, as one that is killed does.
    series("parts/s.pvd", {scene_, "--frames", "9", "--checkpoint",
                           folder_ / "at{frame}.checkpoint", "--checkpoint-every", "4"});
    series("parts/s.pvd", {"--resume", folder_ / "at00004.checkpoint", "--frames", "14"});
    EXPECT_EQ(folder_.read("parts/s.pvd"), folder_.read("whole/s.pvd"));
    EXPECT_EQ(folder_.read("parts/s_00014.vtp"), folder_.read("whole/s_00014.vtp"));
    EXPECT_EQ(files_in("parts"), 9U);
}

TEST_P(Output, SetOnAResumeActsAsAnEventAtThatMoment) {
    ASSERT_TRUE(succeeds(run({scene_, "--frames", "5", "--checkpoint", saved_})));
    const std::string scripted =
        folder_.write("scripted.toml", folder_.read("scene.toml") +
                                           "\n[[event]]\ntime = 0.05\nset.spheres.shear = 0.4");
    const std::string swept =
        hash_after({"--resume", saved_, "--frames", "20", "--set", "spheres.shear=0.4"});
    EXPECT_EQ(swept, hash_after({scripted, "--frames", "20"}));
    EXPECT_NE(swept, hash_after({scene_, "--frames", "20"}));
    const Outcome refused = run({"--resume", saved_, "--set", "material.heavy.density=10"});
    EXPECT_EQ(refused.code, 2);
    EXPECT_TRUE(contains(refused.err, "only a new run"));
}

TEST_P(Output, NoOutputOverwritesAnInput) {
    ASSERT_TRUE(succeeds(run({scene_, "--frames", "1", "--checkpoint", saved_})));
    fs::create_symlink(seeds_, folder_ / "link.csv");
    const std::string seeds = folder_.read("seed_00002.csv");
    for (const Options& options : std::vector<Options>{
             {scene_, "--export", seeds_},
             {scene_, "--export", folder_ / "link.csv"},
             {scene_, "--export", folder_ / "seed_{frame}.csv"},
             {scene_, "--checkpoint", scene_},
             {scene_, "--checkpoint", folder_ / "a.csv", "--export", folder_ / "a.csv"},
             {"--resume", saved_, "--export", seeds_},
             {"--resume", saved_, "--report", saved_},
             {"--resume", saved_, "--checkpoint", scene_}}) {
        const Outcome outcome = run(options);
        EXPECT_EQ(outcome.code, 2) << options.back();
        EXPECT_TRUE(contains(outcome.err, "would overwrite"));
    }
    EXPECT_EQ(folder_.read("seed_00002.csv"), seeds);
}

TEST_P(Output, ASignalFinishesTheFrameAndClosesEveryOutput) {
    for (const int signal : {SIGINT, SIGTERM}) {
        fs::remove_all(folder_ / "out");
        std::jthread user([&](const std::stop_token& stop) {
            while (!fs::exists(folder_ / "out/s_00003.vtp") && !stop.stop_requested()) {
                std::this_thread::yield();
            }
            static_cast<void>(std::raise(signal));
        });
        const Outcome outcome = run(
            {scene_, "--time", "1e6", "--checkpoint", saved_, "--export", folder_ / "out/s.pvd"});
        EXPECT_EQ(outcome.code, 128 + signal);
        const SavedRun saved = read_checkpoint(saved_).run;
        EXPECT_EQ(files_in("out"), saved.moment.frame + 2);
        EXPECT_TRUE(contains(folder_.read("out/s.pvd"),
                             std::format("s_{:05}.vtp\"/>\n</Collection>", saved.moment.frame)));
        EXPECT_EQ(state_hash(saved.particles),
                  hash_after({scene_, "--frames", std::to_string(saved.moment.frame)}));
    }
}

TEST_P(Output, AFullDiskEndsWithCodeThree) {
    fs::create_symlink("/dev/full", folder_ / "full.ply");
    for (const std::string option : {"--export", "--checkpoint"}) {
        const Outcome outcome = run({scene_, "--frames", "1", option, folder_ / "full.ply"});
        EXPECT_EQ(outcome.code, 3);
        EXPECT_TRUE(contains(outcome.err, "full.ply: No space left"));
    }
}

TEST_P(Output, ADamagedOrNewerCheckpointIsRefusedByName) {
    ASSERT_TRUE(succeeds(run({scene_, "--frames", "1", "--checkpoint", saved_})));
    const std::string good = folder_.read("run.checkpoint");
    const auto refusal = [&](const std::string& bytes) {
        const Outcome outcome = run({"--resume", folder_.write("bad.checkpoint", bytes)});
        EXPECT_EQ(outcome.code, 2);
        EXPECT_TRUE(contains(outcome.err, "bad.checkpoint: "));
        return outcome.err;
    };
    for (size_t at = 0; at < good.size(); at += at < 40 ? 1 : 397) {
        std::string flipped = good;
        flipped[at] ^= 1;
        refusal(flipped);
        refusal(good.substr(0, at));
    }
    EXPECT_TRUE(contains(refusal(good + '\n'), "damaged"));
    EXPECT_TRUE(contains(refusal(good.substr(0, 8) + '\x02' + good.substr(9)), "newer version"));
}

/// Each folder holds what a version wrote, and is never written again.
TEST_P(Output, EveryStoredFormatStillOpensWhole) {
    size_t opened = 0;
    for (const fs::path& folder : fs::directory_iterator(project_folder() / "tests/formats")) {
        SCOPED_TRACE(folder);
        const nlohmann::json stored =
            nlohmann::json::parse(read_file(folder / "expected.json", 1U << 20U));
        const std::string checkpoint = folder / "run.checkpoint";
        EXPECT_EQ(hash_after({"--resume", checkpoint, "--frames", stored["saved_at"].dump()}),
                  stored["state_hash"].get<std::string>());
        for (const std::string& start : {checkpoint, (folder / "scene.toml").string()}) {
            hash_after({start});
            const double energy = stored["kinetic_energy"];
            EXPECT_NEAR(folder_.json("report.json")["kinetic_energy"], energy, 1e-3 * energy);
        }
        ++opened;
    }
    EXPECT_GE(opened, 3U);
}

} // namespace
} // namespace tumble
