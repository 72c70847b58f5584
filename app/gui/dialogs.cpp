#include "app/gui/dialogs.hpp"

#include "app/gui/widgets.hpp"

#include <imgui_stdlib.h>

#include <format>
#include <utility>

namespace tumble {
namespace {

class FileChooser {
public:
    explicit FileChooser(const Dialogs::FileRequest& request)
        : extensions_(request.extensions), name_(request.suggestion.filename().string()) {
        std::error_code ignored;
        enter(fs::absolute(request.suggestion.has_parent_path() ? request.suggestion.parent_path()
                                                                : ".",
                           ignored));
    }

    /// The file, once it is chosen.
    std::optional<fs::path> draw() {
        ImGui::PushTextWrapPos(em(34));
        dim_text(folder_.string());
        ImGui::PopTextWrapPos();
        bool accepted = draw_entries();
        if (std::exchange(focus_, false)) {
            ImGui::SetKeyboardFocusHere();
        }
        ImGui::SetNextItemWidth(em(34));
        accepted = ImGui::InputTextWithHint("##name", "A name or a path", &name_,
                                            ImGuiInputTextFlags_EnterReturnsTrue |
                                                ImGuiInputTextFlags_AutoSelectAll) ||
                   accepted;
        accepted = button("OK", {}, true, em(5)) || accepted;
        if (!accepted || name_.empty()) {
            return std::nullopt;
        }
        fs::path path = folder_ / name_;
        std::error_code ignored;
        if (!extensions_.empty() && fs::is_directory(path, ignored)) {
            enter(path);
            name_.clear();
            return std::nullopt;
        }
        return path.has_extension() || fs::exists(path, ignored)
                   ? path
                   : path.replace_extension(extensions_.empty() ? "" : extensions_.front());
    }

private:
    void enter(const fs::path& folder) {
        std::error_code error;
        folder_ = fs::weakly_canonical(folder, error);
        entries_ = {{false, ".."}};
        for (fs::directory_iterator it(folder_, error); !error && it != fs::directory_iterator();
             it.increment(error)) {
            std::error_code ignored;
            const bool is_file = !it->is_directory(ignored);
            const std::string name = it->path().filename().string();
            if (!name.starts_with('.') &&
                (!is_file || std::ranges::count(extensions_, extension_of(name)) > 0)) {
                entries_.emplace_back(is_file, name);
            }
        }
        std::sort(entries_.begin() + 1, entries_.end());
        focus_ = true;
    }

    bool draw_entries() {
        bool accepted = false;
        std::optional<fs::path> entered;
        ImGui::BeginChild("entries", {em(34), em(15)}, ImGuiChildFlags_FrameStyle);
        for (const auto& [is_file, name] : entries_) {
            ImGui::PushID(name.c_str());
            if (ImGui::Selectable("##entry", name == name_,
                                  ImGuiSelectableFlags_AllowDoubleClick |
                                      ImGuiSelectableFlags_NoAutoClosePopups)) {
                if (is_file) {
                    name_ = name;
                    accepted = ImGui::IsMouseDoubleClicked(0);
                } else {
                    entered = folder_ / name;
                }
            }
            ImGui::SameLine(em(0.4F));
            text(is_file ? name : name + '/', is_file ? 0 : colours::accent);
            ImGui::PopID();
        }
        ImGui::EndChild();
        if (entered) {
            enter(*entered);
        }
        return accepted;
    }

    std::vector<std::string> extensions_;
    std::string name_;
    fs::path folder_;
    std::vector<std::pair<bool, std::string>> entries_; ///< Whether it is a file, and its name.
    bool focus_ = true;
};

constexpr auto help_rows = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Drag", "Orbit, or use the chosen tool. Drag the ball to move it"},
    {"Right drag", "Orbit, whatever the tool"},
    {"Middle or Shift drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Click", "Inspect a sphere"},
    {"1 to 6", "Orbit, grab, push, stir, drop; move walls, emitters and gauges"},
    {"Space", "Pause or play"},
    {"Right, Left", "Step one frame; go back one snapshot"},
    {"R", "Reset: start the scene again"},
    {"Home", "Put the camera back"},
    {"Ctrl+click", "Type into a slider"},
    {"Ctrl+F", "Search the parameters"},
    {"Ctrl+Z, Ctrl+Y", "Undo, redo"},
    {"Ctrl+O, Ctrl+G", "Open a file (or drop one here); the gallery"},
    {"Ctrl+S, Ctrl+Shift+S", "Save; save as"},
    {"Ctrl+E, Ctrl+K", "Export; save a checkpoint"},
    {"Ctrl+R", "Start or stop recording"},
    {"Tab", "Hide or show the panels"},
    {"F12", "Save a screenshot"},
    {"F1", "This help"},
    {"Ctrl+Q", "Quit"},
});

} // namespace

bool Dialogs::cancelled(const char* label) {
    return button(label) || ImGui::IsKeyPressed(ImGuiKey_Escape);
}

void Dialogs::open(std::string title, Body body) {
    title_ = std::move(title) + "###dialog";
    body_ = std::move(body);
}

void Dialogs::ask(std::string title, std::string question, std::vector<Answer> answers) {
    open(std::move(title), [question = std::move(question), answers = std::move(answers)] {
        ImGui::PushTextWrapPos(em(28));
        text(question);
        ImGui::PopTextWrapPos();
        Action chosen;
        for (const Answer& answer : answers) {
            if (&answer == &answers.back() ? cancelled(answer.label) : button(answer.label)) {
                chosen = answer.action ? answer.action : nothing;
            }
            ImGui::SameLine();
        }
        return chosen;
    });
}

void Dialogs::choose_file(FileRequest request) {
    const std::string title = request.title;
    FileChooser chooser(request);
    open(title,
         [this, chooser = std::move(chooser), request = std::move(request)]() mutable -> Action {
             const std::optional<fs::path> path = chooser.draw();
             ImGui::SameLine();
             if (cancelled("Cancel")) {
                 return nothing;
             }
             if (!path) {
                 return nullptr;
             }
             Action act = [action = request.action, file = *path] { action(file); };
             if (request.for_writing && would_replace(*path)) {
                 return [this, act, name = path->string()] {
                     ask("Replace the file?", name + " exists.",
                         {{"Replace", act}, {"Cancel", {}}});
                 };
             }
             return act;
         });
}

void Dialogs::show_gallery(std::function<void(const std::string&)> open_scene) {
    open("Gallery", [scenes = built_in_scenes(), open_scene = std::move(open_scene)] {
        Action chosen;
        for (const SceneSource& scene : scenes) {
            if (button(scene.label.c_str(), {}, false, em(6.5F))) {
                chosen = [open_scene, name = scene.label] { open_scene(name); };
            }
            ImGui::SameLine();
            // A built-in scene's first line is a comment that describes it.
            text(std::string_view(scene.text).substr(2, scene.text.find('\n') - 2));
        }
        dim_text("Scenes of spheres open with a particle count that suits this machine.");
        return cancelled("Close") ? nothing : chosen;
    });
}

void Dialogs::show_help() {
    open("Mouse and keys", [] {
        for (const auto& [input, effect] : help_rows) {
            text(input, colours::accent);
            ImGui::SameLine(em(11));
            text(effect);
        }
        return cancelled("Close") ||
                       (!ImGui::IsWindowAppearing() && ImGui::IsKeyPressed(ImGuiKey_F1, false))
                   ? Action(nothing)
                   : nullptr;
    });
}

void Dialogs::draw() {
    if (!body_) {
        return;
    }
    if (!ImGui::IsPopupOpen(title_.c_str())) {
        ImGui::OpenPopup(title_.c_str());
    }
    Action then;
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    if (ImGui::BeginPopupModal(title_.c_str(), nullptr,
                               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove)) {
        then = body_();
        if (then) {
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    if (then) {
        body_ = nullptr;
        then();
    }
}

} // namespace tumble
