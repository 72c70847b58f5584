// Exports, checkpoints and other programs' files, through the window's own controls.
#include "tests/support/backends.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/program.hpp"

namespace tumble {
namespace {

class InterfaceFiles : public BackendTest {
protected:
    static void finish_writing(Driver& driver) {
        while (driver.notice().empty()) {
            driver.tick();
        }
        EXPECT_TRUE(contains(driver.notice(), "Saved"));
        driver.bench.notice.reset();
    }

    ScratchFolder folder_;
    std::string points_ = folder_.write("points.csv", "x;y;z;d\n0;0;0,2;0,3\n0,1;0;0,6;0,2\n");
    std::string scene_ = folder_.write("scene.toml", "[[particles]]\nfile = 'points.csv'\n");
};
INSTANTIATE_ON_EACH_BACKEND(InterfaceFiles);

TEST_P(InterfaceFiles, AnExportAndASeriesEqualTheCommandLines) {
    Driver driver(GetParam(), read_scene(scene_));
    driver.press(ImGuiMod_Ctrl | ImGuiKey_E);
    driver.click("VTK");
    driver.click("From now on");
    driver.click("Next");
    driver.type("series");
    driver.play_to(4);
    driver.click("File");
    driver.click("Stop writing series");
    finish_writing(driver);
    driver.play_to(6);
    driver.press(ImGuiMod_Ctrl | ImGuiKey_E);
    driver.click("PLY");
    driver.click("Next");
    driver.type("state");
    finish_writing(driver);

    const std::string backend(name_of(GetParam()));
    run_tumble({"run", scene_, "--backend", backend, "--frames", "4", "--export",
                folder_ / "cli/series.pvd"});
    run_tumble({"run", scene_, "--backend", backend, "--frames", "6", "--export",
                folder_ / "cli/state.ply"});
    for (const std::string name : {"series.pvd", "series_00004.vtp", "state.ply"}) {
        EXPECT_EQ(folder_.read(name), folder_.read("cli/" + name)) << name;
    }
    driver.bench.write({.export_file = points_});
    EXPECT_TRUE(contains(driver.notice(), "would overwrite"));
}

TEST_P(InterfaceFiles, ACheckpointResumesWithItsEditsAndCanBeSavedAsASceneAlone) {
    Driver driver(GetParam(), read_scene(scene_));
    driver.play_to(5);
    driver.bench.act({{"spheres.drag", 3.0}});
    driver.press(ImGuiMod_Ctrl | ImGuiKey_K);
    driver.click("Next");
    driver.type("run");
    finish_writing(driver);
    driver.play_to(30);
    const std::string unbroken = driver.hash();

    fs::remove(points_);
    driver.interface.open_file(folder_ / "run.checkpoint");
    EXPECT_EQ(driver.player().facts().frame, 5U);
    driver.play_to(30);
    EXPECT_EQ(driver.hash(), unbroken);
    ASSERT_TRUE(driver.bench.save_as(folder_ / "elsewhere/scene.toml")) << driver.notice();
    driver.interface.open_file(folder_ / "elsewhere/scene.toml");
    driver.play_to(30);
    EXPECT_EQ(driver.hash(), unbroken);
}

TEST_P(InterfaceFiles, AParticleFileOpensAloneAndAMovedSceneStillFindsItsFile) {
    Driver driver(GetParam(), read_scene(scene_));
    ASSERT_TRUE(driver.bench.save_as(folder_ / "deeper/scene.toml")) << driver.notice();
    EXPECT_TRUE(contains(folder_.read("deeper/scene.toml"), "\"../points.csv\""));
    folder_.write("points.csv", "x y z\n0 0 0\n5 0 0\n0 7 1\n");
    driver.interface.open_file(points_);
    EXPECT_EQ(driver.player().facts().particles, 3U) << driver.notice();
    EXPECT_FALSE(driver.bench.save_as(points_));
}

} // namespace
} // namespace tumble
