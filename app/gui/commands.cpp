// What the interface's menus and shortcuts do.
#include "app/formats/formats.hpp"
#include "app/gui/interface.hpp"
#include "app/io/png.hpp"

#include <format>

namespace tumble {
namespace {

std::vector<std::string> openable_extensions() {
    std::vector<std::string> extensions{".toml", ".checkpoint"};
    for (const Format& format : formats()) {
        if (format.read != nullptr) {
            extensions.insert(extensions.end(), format.extensions.begin(), format.extensions.end());
        }
    }
    return extensions;
}

} // namespace

/// Beside the scene's file and named after it.
fs::path Interface::suggestion(std::string_view ending) const {
    const fs::path label = bench_->document().source().label;
    return label.parent_path() / (label.stem().string() + std::string(ending));
}

void Interface::guard_edits(const std::function<void()>& action) {
    if (!bench_->has_unsaved_edits()) {
        action();
        return;
    }
    dialogs_.ask("Unsaved edits", "The scene has edits that are not saved.",
                 {{"Save", [this, action] { save(action); }}, {"Discard", action}, {"Cancel", {}}});
}

void Interface::request_quit() {
    if (bench_->making_test()) {
        dialogs_.ask("A test is being made", "It will be lost if you quit now.",
                     {{"Quit", [this] { guard_edits([this] { quit_ = true; }); }}, {"Cancel", {}}});
    } else {
        guard_edits([this] { quit_ = true; });
    }
}

void Interface::open_file(const fs::path& file) {
    if (const Format* format = format_named_by(file); format != nullptr && format->is_mesh) {
        bench_->add_wall(file);
    } else {
        guard_edits([this, file] { bench_->open_file(file); });
    }
}

void Interface::save(const std::function<void()>& then) {
    const fs::path file = bench_->document().source().file;
    if (file.empty()) {
        save_as(then);
    } else if (bench_->save_as(file)) {
        then();
    }
}

void Interface::save_as(const std::function<void()>& then) {
    dialogs_.choose_file({"Save the scene",
                          suggestion(".toml"),
                          {".toml"},
                          true,
                          [this, then](const fs::path& file) {
                              if (bench_->save_as(file)) {
                                  then();
                              }
                          }});
}

void Interface::save_screenshot() {
    fs::path file;
    for (int number = 1; file.empty() || fs::exists(file); ++number) {
        file = std::format("tumble-{:04}.png", number);
    }
    write_png(file, viewport_.screenshot());
    bench_->tell("Saved " + fs::absolute(file).string());
}

void Interface::reset_camera() {
    Scene home = bench_->player().scene();
    home.camera = bench_->document().baseline().camera;
    bench_->edit(differences(bench_->player().scene(), home));
}

std::vector<Interface::Command> Interface::file_commands() {
    const auto choose = [this](const char* title, std::string_view ending,
                               const std::vector<std::string>& extensions,
                               void (Workbench::*act)(const fs::path&)) {
        return [=, this] {
            dialogs_.choose_file({title, suggestion(ending), extensions, true,
                                  [=, this](const fs::path& file) { (bench_->*act)(file); }});
        };
    };
    const auto write = [this](const OutputPlan& plan) { bench_->write(plan); };
    return {
        {"File", "Gallery…", ImGuiMod_Ctrl | ImGuiKey_G,
         [this] {
             dialogs_.show_gallery([this](const std::string& name) {
                 guard_edits([this, name] { bench_->open_built_in(name); });
             });
         }},
        {"File", "Open…", ImGuiMod_Ctrl | ImGuiKey_O,
         [this] {
             dialogs_.choose_file({"Open a scene, a checkpoint, particles or a wall",
                                   suggestion("").parent_path() / "", openable_extensions(), false,
                                   [this](const fs::path& file) { open_file(file); }});
         }},
        {"File", "Save", ImGuiMod_Ctrl | ImGuiKey_S, [this] { save([] {}); }},
        {"File", "Save as…", ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S,
         [this] { save_as([] {}); }},
        {"File", "Export…", ImGuiMod_Ctrl | ImGuiKey_E,
         [=, this] { dialogs_.plan_export(bench_->player().scene(), suggestion(""), write); }},
        {"File", "Save checkpoint…", ImGuiMod_Ctrl | ImGuiKey_K,
         [=, this] { dialogs_.plan_checkpoint(suggestion(""), write); }},
        {"File", "Write gauges…", 0,
         [=, this] {
             dialogs_.choose_file({"Write the gauges from now on to",
                                   suggestion("-gauges.csv"),
                                   {".csv"},
                                   true,
                                   [=](const fs::path& file) { write({.gauges = file}); }});
         }},
        {"File", "Stop writing series", 0, [this] { bench_->stop_series(); }},
        {"File", "Save as test…", 0,
         choose("A new folder for the test", "-test", {}, &Workbench::save_as_test)},
        {"File", "Save timings…", 0,
         choose("Save the timings", "-timings.csv", {".csv"}, &Workbench::save_timings)},
        {"File", "Screenshot", ImGuiKey_F12, [this] { save_screenshot(); }},
        {"File", "Quit", ImGuiMod_Ctrl | ImGuiKey_Q, [this] { request_quit(); }},
    };
}

std::vector<Interface::Command> Interface::other_commands() {
    Playback* playback = &bench_->player().playback;
    std::vector<Command> commands{
        {"Edit", "Undo", ImGuiMod_Ctrl | ImGuiKey_Z, [this] { bench_->undo(); }},
        {"Edit", "Redo", ImGuiMod_Ctrl | ImGuiKey_Y, [this] { bench_->redo(); }},
        {"", "", ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z, [this] { bench_->redo(); }},
        {"Edit", "Find a parameter", ImGuiMod_Ctrl | ImGuiKey_F,
         [this] {
             preferences_->show_right = true;
             parameters_.focus_search();
         }},
        {"Edit", "Start or stop recording", ImGuiMod_Ctrl | ImGuiKey_R,
         [this] { toggle_recording(*bench_); }},
        {"View", "Put the camera back", ImGuiKey_Home, [this] { reset_camera(); }},
        {"View", "Hide or show the panels", ImGuiKey_Tab,
         [this] {
             preferences_->show_left = preferences_->show_right =
                 !(preferences_->show_left || preferences_->show_right);
         }},
        {"Help", "Mouse and keys", ImGuiKey_F1, [this] { dialogs_.show_help(); }},
        {"", "", ImGuiKey_Space, [=] { playback->set_paused(!playback->paused()); }},
        {"", "", ImGuiKey_RightArrow, [=] { playback->step_once(); }},
        {"", "", ImGuiKey_LeftArrow, [this] { step_back(*bench_); }},
        {"", "", ImGuiKey_R, [this] { bench_->restart(); }},
    };
    for (int tool = 0; tool < std::ssize(names_of(MouseTool{})); ++tool) {
        commands.push_back({"", "", ImGuiKey_1 + tool,
                            [this, tool] { viewport_.tool = static_cast<MouseTool>(tool); }});
    }
    return commands;
}

} // namespace tumble
