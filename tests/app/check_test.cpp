// `tumble check`, and the project's own golden tests.
#include "app/io/checkpoint.hpp"
#include "app/io/png.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/program.hpp"

namespace tumble {
namespace {

ON_EACH_BACKEND(Golden);

Outcome check_goldens(Backend backend, const std::string& name,
                      std::vector<std::string> words = {}) {
    const ScratchFolder output;
    words.insert(words.begin(),
                 {"check", (project_folder() / "tests/golden" / name).string(), "--backend",
                  std::string(name_of(backend)), "--output", output / ""});
    return run_tumble(words);
}

TEST_P(Golden, AllPassWithNothingSkipped) {
    const Outcome outcome = check_goldens(GetParam(), "");
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    EXPECT_TRUE(contains(outcome.out, " 0 failed, 0 skipped"));
}

TEST_P(Golden, TenPercentOfStiffnessOrShearFailsThePicture) {
    for (const char* change :
         {"spheres.stiffness=2.2e4", "spheres.stiffness=1.8e4", "spheres.shear=0.33"}) {
        const Outcome outcome = check_goldens(GetParam(), "bounce", {"--set", change});
        EXPECT_EQ(outcome.code, 1);
        EXPECT_TRUE(contains(outcome.out, "FAILED  short run")) << change;
    }
}

TEST_P(Golden, TenPercentOfAGrainsOrALiquidsPropertyFails) {
    for (const auto& [name, change] : {std::pair("grains", "material.0.friction=0.22"),
                                       {"grains", "material.0.youngs_modulus=1.1e5"},
                                       {"liquid", "material.0.viscosity=33"}}) {
        const Outcome outcome = check_goldens(GetParam(), name, {"--set", change});
        EXPECT_EQ(outcome.code, 1);
        EXPECT_TRUE(contains(outcome.out, "FAILED  short run")) << change;
    }
}

class Check : public testing::Test {
protected:
    Check() {
        fs::create_directories(test_);
        write_file(test_ / "scene.toml",
                   "[[particles]]\nradius = 0.04\ncount = 60\nbox.min = [-0.5, -0.5, 1]\n"
                   "[look]\nquality = 'low'\ncolour_by = 'id'\ncolour_map = 'cividis'");
        write_file(test_ / "test.toml",
                   "size = [640, 600] # Mine.\nstored.picture = true\nshort.frames = 5\n"
                   "[long]\nframes = 20\ntolerance.mean_z = 0.001");
    }

    Outcome check(std::vector<std::string> words = {}) {
        words.insert(words.begin(), {"check", folder_ / "suite", "--output", folder_ / "out",
                                     "--junit", folder_ / "junit.xml"});
        return run_tumble(words);
    }

    ScratchFolder folder_;
    fs::path test_ = folder_ / "suite/<b>\"one\" & two";
};

TEST_F(Check, EveryMissingGoldenFailsUntilUpdated) {
    EXPECT_TRUE(contains(check().out, "0 passed, 3 failed, 7 skipped"));
    const std::string plan = read_file(test_ / "test.toml", 1000);
    for (const char* golden : {"stored.png", "stored.checkpoint", "short.png", "expected.json"}) {
        EXPECT_TRUE(contains(check({"--update"}).out, "3 passed, 0 failed, 7 skipped"));
        fs::remove(test_ / golden);
        const Outcome outcome = check();
        EXPECT_EQ(outcome.code, 1);
        EXPECT_TRUE(contains(outcome.out, golden));
    }
    EXPECT_EQ(read_file(test_ / "test.toml", 1000), plan);
    fs::remove(test_ / "test.toml");
    EXPECT_EQ(check().code, 1);
}

TEST_F(Check, AFailureLeavesPicturesAPageAndJunitWithNamesAsText) {
    ASSERT_EQ(check({"--update"}).code, 0);
    const Outcome outcome = check({"--set", "simulation.gravity=0,0,-30"});
    EXPECT_TRUE(contains(outcome.out, "1 passed, 2 failed, 7 skipped"));
    for (const char* role : {"expected", "actual", "difference"}) {
        const std::string picture = "1-short-" + std::string(role) + ".png";
        EXPECT_EQ(read_png(folder_ / ("out/" + picture)).size, glm::ivec2(640, 600));
        EXPECT_TRUE(contains(folder_.read("out/index.html"), picture));
    }
    EXPECT_TRUE(
        contains(folder_.read("junit.xml"), R"(tests="10" failures="2" errors="0" skipped="7")"));
    for (const char* report : {"out/index.html", "junit.xml"}) {
        EXPECT_TRUE(contains(folder_.read(report), "&#60;b&#62;&#34;one&#34; &#38; two"));
    }
}

TEST_F(Check, OneSphereMovedByItsOwnWidthOfTenPixelsIsCaught) {
    ASSERT_EQ(check({"--update"}).code, 0);
    SavedRun run = read_checkpoint(test_ / "stored.checkpoint").run;
    run.particles.places.back().point.z +=
        half_span / 12; // 8 cm, seen from 5 m with a focal length of 824 px.
    write_checkpoint(test_ / "stored.checkpoint", run);
    EXPECT_TRUE(contains(check().out, "FAILED  stored picture"));
}

TEST_F(Check, UpdateNeverWritesThroughALink) {
    const std::string outside = folder_.write("outside", "precious");
    for (const char* golden : {"stored.png", "stored.checkpoint", "short.png", "expected.json"}) {
        fs::create_symlink(outside, test_ / golden);
    }
    EXPECT_EQ(check({"--update"}).code, 0);
    EXPECT_EQ(folder_.read("outside"), "precious");
}

TEST_F(Check, MistakesAreBadInput) {
    EXPECT_EQ(check({"--update", "--set", "spheres.drag=1"}).code, 2);
    write_file(test_ / "test.toml", "\n[short]\nframe = 5");
    EXPECT_TRUE(
        contains(check().err, "test.toml:3: short.frame: no such key; did you mean short.frames?"));
    fs::remove_all(test_);
    EXPECT_TRUE(contains(check().err, "holds no test"));
}

} // namespace
} // namespace tumble
