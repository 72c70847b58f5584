// The window's interface, driven by injected input with no window system.
#include "app/frame/shot.hpp"
#include "app/gui/controls.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/program.hpp"

namespace tumble {
namespace {

constexpr std::string_view noted_scene = R"(# My notes.
[simulation]
frame_time = 0.02
[spheres]
drag = 0.5 # Measured on Tuesday.
[ball]
radius = 0.25
position = [0.5, -0.5, 1.2]
[[particles]]
count = 800
box.max = [1, 1, 0.7]
)";

class Gui : public BackendTest {
protected:
    void SetUp() override {
        BackendTest::SetUp();
        if (!IsSkipped() && !HasFatalFailure()) {
            open();
        }
    }

    void open(glm::ivec2 size = {1280, 720}) {
        gui_.reset();
        gui_ = std::make_unique<Driver>(GetParam(), read_scene(file_), size);
    }

    /// As an editor would, and long enough after for the change to be seen.
    void rewrite(const std::string& text) {
        const auto before = fs::last_write_time(file_);
        write_file(file_, text);
        fs::last_write_time(file_, before + std::chrono::seconds(1));
        gui_->tick(3, 0.2);
    }

    std::string hash_from_run(std::vector<std::string> words) {
        words.insert(words.end(), {"--backend", std::string(name_of(GetParam())), "--report",
                                   folder_ / "report.json"});
        const Outcome outcome = run_tumble(words);
        EXPECT_EQ(outcome.code, 0) << outcome.err;
        return folder_.json("report.json")["state_hash"];
    }

    glm::vec2 on_screen(glm::dvec3 point) {
        const Rectangle place = gui_->landmarks.at("picture");
        const render::Camera camera = camera_of(running(), place.size());
        return place.min + glm::vec2(camera.project(point - middle_of(running()), place.size()));
    }

    const Scene& running() { return gui_->player().scene(); }
    uint32_t frame() { return gui_->player().facts().frame; }

    ScratchFolder folder_;
    std::string file_ = folder_.write("my scene.toml", noted_scene);
    std::unique_ptr<Driver> gui_;
};
INSTANTIATE_ON_EACH_BACKEND(Gui);

TEST_P(Gui, ASliderReachesTheRunAndOneUndoTakesTheWholeDragBack) {
    gui_->drag(gui_->at("spheres.drag", {0.3, 0.5}), gui_->at("spheres.drag", {0.8, 0.5}));
    const double dragged = running().spheres.drag;
    EXPECT_NEAR(dragged, 4, 0.2);
    gui_->click("Step");
    EXPECT_EQ(gui_->player().settle().scene().spheres.drag, dragged);
    EXPECT_TRUE(contains(gui_->interface.title(), "my scene.toml*"));

    gui_->press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_EQ(running().spheres.drag, 0.5);
    EXPECT_FALSE(gui_->bench.has_unsaved_edits());
    gui_->click("Redo");
    EXPECT_EQ(running().spheres.drag, dragged);

    gui_->click("spheres.drag reset");
    gui_->click("Reset to default");
    EXPECT_EQ(running().spheres.drag, 0);
}

TEST_P(Gui, TheMiddleOfALogarithmicSliderIsTheGeometricMean) {
    gui_->click("spheres.stiffness");
    EXPECT_NEAR(running().spheres.stiffness / std::sqrt(2e4 * 5e6), 1, 0.1);
    gui_->search("particles.0.count");
    gui_->click("particles.0.count");
    const int64_t count = gui_->bench.document().scene().fills[0].count.value_or(0);
    EXPECT_NEAR(static_cast<double>(count) / std::sqrt(1e3 * 8e6), 1, 0.1);
}

TEST_P(Gui, TypedValuesMayPassTheSliderButNotTheRange) {
    gui_->type_into("spheres.shear", "1.25");
    EXPECT_FALSE(gui_->landmarks.contains("spheres.drag")) << "the search hides it";
    EXPECT_EQ(running().spheres.shear, 1.25);
    gui_->type_into("spheres.shear", "7");
    EXPECT_EQ(running().spheres.shear, 1.25);
    EXPECT_TRUE(contains(gui_->notice(), "from 0 to 2"));

    gui_->type_into("simulation.gravity", "-3");
    gui_->click("Copy as --set");
    EXPECT_STREQ(ImGui::GetClipboardText(),
                 "--set 'simulation.gravity=[0, 0, -3]' --set spheres.shear=1.25");
}

TEST_P(Gui, PanningKeepsTheSceneUnderTheMouseAndTheWheelZooms) {
    const glm::dvec3 middle = middle_of(running());
    const glm::vec2 before = on_screen(middle);
    gui_->drag(before, before + glm::vec2(80, -40), ImGuiMouseButton_Middle);
    EXPECT_LT(glm::distance(on_screen(middle), before + glm::vec2(80, -40)), 1);
    Driver::io().AddMouseWheelEvent(0, 3);
    gui_->tick(2);
    EXPECT_GT(glm::distance(on_screen(middle), before), 1.3 * glm::length(glm::vec2(80, -40)));
    gui_->press(ImGuiKey_Home);
    EXPECT_EQ(on_screen(middle), before);
    EXPECT_FALSE(gui_->bench.has_unsaved_edits());
}

TEST_P(Gui, AChangeThatNeedsARestartWaitsForOne) {
    gui_->type_into("particles.0.count", "300");
    EXPECT_EQ(gui_->player().facts().particles, 800U);
    gui_->click("Restart to apply the changes marked *");
    EXPECT_EQ(gui_->player().facts().particles, 300U);

    gui_->click(gui_->at("count", {0.2, 0.5}));
    EXPECT_GT(gui_->player().facts().particles, 2000U);
    EXPECT_EQ(gui_->player().facts().particles, gui_->bench.document().scene().fills[0].count);

    const uint32_t before = gui_->player().facts().particles;
    gui_->bench.set_particle_count(max_particles); // More than OpenGL can address.
    EXPECT_TRUE(gui_->bench.notice && gui_->bench.notice->is_error);
    EXPECT_EQ(gui_->player().facts().particles, before);
    EXPECT_FALSE(gui_->bench.needs_restart());
}

TEST_P(Gui, PaceAndMonitorRateSetWhenFramesHappenAndNothingElse) {
    const std::string expected = hash_from_run({"run", file_, "--frames", "25"});
    for (const auto& [pace, rate, seconds] : {std::tuple(Pace::real_time, 10, 0.5),
                                              {Pace::real_time, 144, 0.5},
                                              {Pace::slow_motion, 20, 2.5}}) {
        gui_->click("Reset");
        Playback& playback = gui_->player().playback;
        playback.pace = pace;
        playback.set_paused(false);
        gui_->tick(static_cast<int>(rate * seconds), 1.0 / rate);
        playback.set_paused(true);
        EXPECT_EQ(frame(), 25U) << rate;
        EXPECT_EQ(gui_->hash(), expected);
    }
}

TEST_P(Gui, TheSortSwitchesLiveAndTheRaceChecksEveryMethod) {
    gui_->play_to(10);
    gui_->click("sort method");
    gui_->click("radix");
    gui_->click("Race");
    gui_->play_to(20);
    EXPECT_EQ(gui_->player().loop().sort(), SortMethod::radix);
    EXPECT_TRUE(gui_->player().race().value_or(Race{}).all_correct);
    EXPECT_EQ(gui_->hash(), hash_from_run({"run", file_, "--frames", "20"}));

    gui_->click("File");
    gui_->click("Save timings…");
    gui_->type("times");
    EXPECT_TRUE(contains(folder_.read("times.csv"), "stage,sample,microseconds\nmap,0,"));
}

TEST_P(Gui, ScrubbingBackAndGoingOnEqualsAnEventAtThatTime) {
    gui_->play_to(40);
    gui_->drag(gui_->at("timeline", {0.9, 0.5}), gui_->at("timeline", {0.5, 0.5}));
    EXPECT_EQ(frame(), 20U);
    gui_->click(gui_->at("timeline", {0.99, 0.5}));
    EXPECT_EQ(frame(), 40U) << "looking back loses nothing";
    gui_->click("timeline");
    gui_->type_into("spheres.shear", "0.05");
    gui_->play_to(50);
    const std::string scripted =
        folder_.write("scripted.toml",
                      std::string(noted_scene) + "[[event]]\ntime = 0.4\nset.spheres.shear = 0.05");
    EXPECT_EQ(gui_->hash(), hash_from_run({"run", scripted, "--frames", "50"}));
}

TEST_P(Gui, ASavedSceneKeepsItsCommentsAndRunsTheSame) {
    gui_->type_into("spheres.stiffness", "123456");
    gui_->drag(gui_->at("picture", {0.1, 0.1}), gui_->at("picture", {0.2, 0.15}));
    gui_->press(ImGuiMod_Ctrl | ImGuiKey_S);
    const std::string saved = folder_.read("my scene.toml");
    EXPECT_TRUE(contains(saved, "# My notes.\n[simulation]"));
    EXPECT_TRUE(contains(saved, "# Measured on Tuesday.\ndrag = 0.5"));
    EXPECT_LT(load_scene(read_scene(file_)).camera.yaw, 20);
    gui_->press(ImGuiKey_R);
    gui_->play_to(15);
    EXPECT_EQ(gui_->hash(), hash_from_run({"run", file_, "--frames", "15"}));

    folder_.write("other.toml", "precious");
    gui_->press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S);
    gui_->type("other");
    gui_->click("Cancel");
    EXPECT_EQ(folder_.read("other.toml"), "precious");
    gui_->press(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S);
    gui_->type("other");
    gui_->click("Replace");
    EXPECT_EQ(folder_.read("other.toml"), saved);
}

TEST_P(Gui, AnEditedFileReloadsAndABrokenOneLeavesTheRunAlone) {
    gui_->play_to(5);
    std::string text(noted_scene);
    rewrite(text.replace(text.find("0.5 #"), 3, "2.0"));
    EXPECT_EQ(running().spheres.drag, 2);
    EXPECT_EQ(frame(), 5U) << "a live change needs no restart";

    rewrite(text + "cuont = 3\n");
    EXPECT_TRUE(contains(gui_->notice(), "my scene.toml:12: particles.0.cuont"));
    EXPECT_EQ(frame(), 5U);

    rewrite(text.replace(text.find("800"), 3, "200"));
    EXPECT_EQ(gui_->player().facts().particles, 200U);

    gui_->type_into("spheres.shear", "0.3");
    rewrite(std::string(noted_scene));
    gui_->click("Keep my edits");
    EXPECT_EQ(running().spheres.shear, 0.3);
}

TEST_P(Gui, UnsavedEditsAreNotLostWithoutAsking) {
    gui_->type_into("spheres.shear", "0.3");
    gui_->press(ImGuiMod_Ctrl | ImGuiKey_Q);
    gui_->click("Cancel");
    EXPECT_FALSE(gui_->interface.should_quit());

    gui_->interface.open_file(folder_.write("dropped.toml", "[[particles]]\ncount = 27"));
    gui_->tick(3);
    gui_->click("Save");
    EXPECT_EQ(load_scene(read_scene(file_)).spheres.shear, 0.3);
    EXPECT_EQ(gui_->player().facts().particles, 27U);

    gui_->press(ImGuiMod_Ctrl | ImGuiKey_G);
    gui_->click("wave");
    EXPECT_EQ(running().domain.max.x, 1.8);
    gui_->press(ImGuiMod_Ctrl | ImGuiKey_Q);
    EXPECT_TRUE(gui_->interface.should_quit());
}

TEST_P(Gui, ARecordingOfEveryToolReplaysToTheSameHash) {
    gui_->click("Record");
    gui_->drag(on_screen({0.5, -0.5, 1.2}), on_screen({0, 0, 0.4}));
    for (const char* tool : {"Grab", "Push", "Stir", "Drop"}) {
        gui_->click(tool);
        gui_->drag(on_screen({-0.5, -0.5, 0.4}), on_screen({0, -0.5, 0.9}));
    }
    gui_->drag(gui_->at("spheres.damping"), gui_->at("spheres.damping", {0.2, 0.5}));
    gui_->click("Stop recording");
    const std::string hash = gui_->hash();
    gui_->press(ImGuiMod_Ctrl | ImGuiKey_S);

    const std::string saved = folder_.read("my scene.toml");
    for (const char* part : {"set.ball.position", "\"grab\"", "\"push\"", "\"stir\"",
                             "sphere.centre", "set.spheres.damping"}) {
        EXPECT_TRUE(contains(saved, part));
    }
    EXPECT_EQ(hash_from_run({"run", file_}), hash);
    const uint32_t end = frame();
    gui_->click("Reset");
    gui_->play_to(end);
    EXPECT_EQ(gui_->hash(), hash);
}

TEST_P(Gui, SaveAsTestMakesAFolderThatPassesOnTheCpuAndCatchesAChange) {
    gui_->play_to(30);
    gui_->click("File");
    gui_->click("Save as test…");
    gui_->type("mine");
    while (gui_->bench.making_test()) {
        gui_->tick();
    }
    const std::vector<std::string> check{"check", folder_ / "mine", "--backend",
                                         "cpu",   "--output",       folder_ / "out"};
    const Outcome outcome = run_tumble(check);
    EXPECT_TRUE(contains(outcome.out, "10 passed, 0 failed, 0 skipped"))
        << gui_->notice() << outcome.err;
    std::vector<std::string> changed = check;
    changed.insert(changed.end(), {"--set", "simulation.gravity=0,0,-8"});
    EXPECT_EQ(run_tumble(changed).code, 1);
}

TEST_P(Gui, AnUnstableValuePausesAtTheLastGoodFrameWithARemedyThatWorks) {
    gui_->bench.edit({{"simulation.time_step", 0.002}});
    gui_->play_to(10);
    const std::string good = gui_->hash();
    gui_->type_into("simulation.gravity", "9000");
    gui_->click("Play");
    EXPECT_TRUE(contains(gui_->notice(), "simulation.gravity = [0, 0, 9000]"));
    EXPECT_TRUE(gui_->player().playback.paused());
    EXPECT_EQ(frame(), 10U);
    EXPECT_EQ(gui_->hash(), good);

    gui_->click("Apply and go on");
    gui_->play_to(16);
    EXPECT_EQ(gui_->notice(), "");
    EXPECT_EQ(running().simulation.gravity.z, 9000);
}

TEST_P(Gui, ClickingASphereShowsItsStateAndNeighbours) {
    gui_->play_to(40);
    gui_->click(on_screen({0, -0.3, 0.4}));
    ASSERT_TRUE(gui_->player().inspection());
    const Inspection seen = gui_->player().inspection().value_or(Inspection{});
    Simulation& simulation = gui_->player().settle();
    const Particles particles = in_id_order(simulation.download());
    EXPECT_EQ(seen.velocity, particles.motions[seen.id].velocity);
    EXPECT_LT(glm::distance(on_screen(seen.position), on_screen({0, -0.3, 0.4})), 20);
    std::vector<uint32_t> touching;
    for (uint32_t id = 0; id < particles.size(); ++id) {
        if (id != seen.id &&
            glm::distance(simulation.coordinates().to_metres(particles.places[id].point),
                          seen.position) < 2 * seen.radius) {
            touching.push_back(id);
        }
    }
    EXPECT_EQ(seen.neighbours, touching);
}

TEST_P(Gui, AFrameThatTakesAgesHoldsUpNeitherPicturesNorAReset) {
    gui_->bench.edit({{"simulation.time_step", 0.02 / 1e6}});
    gui_->player().playback.step_once();
    for (int picture = 0; picture < 3; ++picture) {
        gui_->bench.update(0, Worker::Clock::now());
        gui_->interface.draw(gui_->framebuffer(), 1);
    }
    EXPECT_TRUE(gui_->player().busy());
    EXPECT_EQ(frame(), 0U);
    gui_->bench.undo();
    gui_->bench.restart();
    gui_->play_to(3);
    EXPECT_EQ(gui_->hash(), hash_from_run({"run", file_, "--frames", "3"}));
}

TEST_P(Gui, RowsFarOutOfViewKeepTheirRoomAndAreReachedByScrolling) {
    std::string scene(noted_scene);
    for (int i = 0; i < 20; ++i) {
        scene += "[[gauge]]\nmeasure = 'mass'\n";
    }
    write_file(file_, scene);
    open();
    const std::string last = "gauge.19.average_from";
    EXPECT_FALSE(gui_->landmarks.contains(last));
    const float first_height = gui_->at("spheres.drag").y;
    gui_->move_to({gui_->at("search").x, 400});
    const auto scroll = [&](float turns) {
        Driver::io().AddMouseWheelEvent(0, turns);
        gui_->tick(2);
    };
    int turns = 0;
    for (; !gui_->landmarks.contains(last) || gui_->at(last).y > 600; ++turns) {
        ASSERT_LT(turns, 100);
        scroll(-5);
    }
    EXPECT_GT(gui_->at(last).y, 150);
    EXPECT_FALSE(gui_->landmarks.contains("spheres.drag"));
    scroll(5.0F * static_cast<float>(turns));
    EXPECT_EQ(gui_->at("spheres.drag").y, first_height);
}

TEST_P(Gui, ControlsStayApartAndOnScreenFrom720pTo4K) {
    for (const glm::ivec2 size : {glm::ivec2(1280, 720), {1920, 1080}, {3840, 2160}}) {
        open(size);
        EXPECT_GE(ImGui::GetStyle().FontScaleMain, static_cast<float>(size.y) / 1100);
        for (const auto& [name, place] : gui_->landmarks) {
            // Rows further down are reached by scrolling.
            if (name.find('.') != std::string::npos && !name.starts_with("s")) {
                continue;
            }
            EXPECT_EQ(glm::clamp(place.max, glm::vec2(0), glm::vec2(size)), place.max) << name;
            for (const auto& [other, there] : gui_->landmarks) {
                const glm::vec2 shared =
                    glm::min(place.max, there.max) - glm::max(place.min, there.min);
                EXPECT_TRUE(name == other || std::min(shared.x, shared.y) <= 0)
                    << name << " and " << other;
            }
        }
    }
}

TEST(Controls, EveryAutomaticParameterHasAValueToStartFrom) {
    Scene every = scene_with_one_of_each();
    for (const Parameter& parameter : parameters(every)) {
        if (parameter.may_be_automatic) {
            EXPECT_NO_THROW(parameter.set(starting_value(parameter))) << parameter.key;
        }
    }
}

TEST(Preferences, AreRememberedAndSurviveADamagedFile) {
    const ScratchFolder folder;
    save_preferences(folder / "a/layout.json",
                     {{{800, 600}}, 25, 17, 1.5, false, true, Quality::medium});
    const Preferences loaded = load_preferences(folder / "a/layout.json");
    EXPECT_EQ(loaded.window_size, glm::ivec2(800, 600));
    EXPECT_EQ(std::tie(loaded.left_width, loaded.right_width, loaded.text_scale),
              std::tuple(25, 17, 1.5));
    EXPECT_EQ(std::tie(loaded.show_left, loaded.quality), std::tuple(false, Quality::medium));
    EXPECT_TRUE(load_preferences(folder.write("broken.json", "{\"show_left\": fal")).show_left);
}

} // namespace
} // namespace tumble
