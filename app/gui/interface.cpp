// The layout. The commands are in commands.cpp.
#include "app/gui/interface.hpp"

#include "app/workbench/entries.hpp"

#include <imgui_internal.h>

#include <format>

namespace tumble {

Interface::Interface(Workbench& bench, Preferences& preferences)
    : bench_(&bench), preferences_(&preferences), viewport_(bench), commands_(file_commands()) {
    std::ranges::move(other_commands(), std::back_inserter(commands_));
}

std::string Interface::title() const {
    return std::format("{}{} - Tumble{}{}",
                       fs::path(bench_->document().source().label).filename().string(),
                       bench_->has_unsaved_edits() ? "*" : "",
                       bench_->recording()        ? " (recording)"
                       : bench_->writing_series() ? " (writing)"
                                                  : "",
                       bench_->player().playback.paused() ? " (paused)" : "");
}

void Interface::run_shortcuts() {
    // Keys belong to whatever is being typed into or dragged.
    if (dialogs_.is_open() || ImGui::GetIO().WantTextInput || ImGui::IsAnyItemActive()) {
        return;
    }
    for (const Command& command : commands_) {
        const bool repeats =
            command.keys == ImGuiKey_RightArrow || command.keys == ImGuiKey_LeftArrow;
        if (command.keys != 0 &&
            ImGui::Shortcut(command.keys,
                            ImGuiInputFlags_RouteGlobal | (repeats ? ImGuiInputFlags_Repeat : 0))) {
            bench_->attempt(command.action);
        }
    }
}

void Interface::draw_add_menu() {
    std::string_view list;
    for (const Addition& addition : additions()) {
        if (std::exchange(list, addition.list) != addition.list && addition.name != list) {
            ImGui::SeparatorText(std::string(list).c_str());
        } else if (addition.name == list) {
            ImGui::Separator();
        }
        if (ImGui::MenuItem(addition.name.c_str()) && bench_->restructure([&](Scene& scene) {
                addition.add(scene, bench_->player().facts().radii.y);
            })) {
            viewport_.tool = MouseTool::move;
        }
        landmark("add " + addition.name);
    }
    ImGui::Separator();
    dim_text("For a mesh, open or drop an STL or OBJ file.");
}

void Interface::draw_view_menu() {
    ImGui::Separator();
    ImGui::MenuItem("Timings panel", nullptr, &preferences_->show_left);
    ImGui::MenuItem("Parameters panel", nullptr, &preferences_->show_right);
    if (ImGui::BeginMenu("Quality in the window")) {
        const std::string automatic =
            std::format("auto ({})", name_of(viewport_.affordable_quality()));
        for (const std::optional<Quality> quality :
             {std::optional<Quality>(), {Quality::low}, {Quality::medium}, {Quality::high}}) {
            if (ImGui::MenuItem(quality ? std::string(name_of(*quality)).c_str()
                                        : automatic.c_str(),
                                nullptr, quality == preferences_->quality)) {
                preferences_->quality = quality;
            }
        }
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Text size")) {
        for (const float scale : {0.85F, 1.0F, 1.2F, 1.5F, 2.0F}) {
            if (ImGui::MenuItem(std::format("{:.0f}%", 100 * scale).c_str(), nullptr,
                                scale == preferences_->text_scale)) {
                preferences_->text_scale = scale;
            }
        }
        ImGui::EndMenu();
    }
}

/// Returns the bar's height.
float Interface::draw_menus() {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(em(0.4F), em(0.5F)));
    const bool visible = ImGui::BeginMainMenuBar();
    const float height = ImGui::GetFrameHeight();
    ImGui::PopStyleVar();
    if (!visible) {
        return height;
    }
    const Command* chosen = nullptr;
    for (const char* menu : {"File", "Edit", "Add", "View", "Help"}) {
        if (!ImGui::BeginMenu(menu)) {
            landmark(menu);
            continue;
        }
        for (const Command& command : commands_) {
            if (command.menu == menu) {
                chosen = ImGui::MenuItem(command.label, command.keys != 0
                                                            ? ImGui::GetKeyChordName(command.keys)
                                                            : nullptr)
                             ? &command
                             : chosen;
                landmark(command.label);
            }
        }
        if (menu == std::string_view("Add")) {
            draw_add_menu();
        }
        if (menu == std::string_view("View")) {
            draw_view_menu();
        }
        ImGui::EndMenu();
    }
    ImGui::EndMainMenuBar();
    if (chosen != nullptr) {
        bench_->attempt(chosen->action);
    }
    return height;
}

void Interface::draw_splitter(const char* name, const Rectangle& place, float& width,
                              float direction) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, ImVec2(1, 1));
    begin_fixed(name, place, ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar(2);
    ImGui::InvisibleButton(name, to_imgui(place.size()));
    landmark(name);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    }
    if (ImGui::IsItemActive()) {
        width = std::clamp(width + direction * ImGui::GetIO().MouseDelta.x / em(1), 16.0F, 40.0F);
    }
    ImGui::End();
}

void Interface::draw_layout() {
    const glm::vec2 screen = to_glm(ImGui::GetIO().DisplaySize);
    const float padding = 2 * ImGui::GetStyle().WindowPadding.y;
    const float bar = ImGui::GetFrameHeight() + padding;
    const float menus = draw_menus();
    const float top = menus + bar;
    const float bottom = std::max(screen.y - em(1) - padding, top + bar + 1);
    const float grip = std::round(em(0.3F));
    // However narrow the window, the picture keeps a third of it.
    const auto panel = [&](bool shown, float width) {
        return shown ? std::round(std::clamp(em(width), grip + 1, std::max(screen.x / 3, grip + 1)))
                     : 0;
    };
    const float left = panel(preferences_->show_left, preferences_->left_width);
    const float right =
        std::max(screen.x - panel(preferences_->show_right, preferences_->right_width), left + 1);
    constexpr ImGuiWindowFlags strip =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, ImVec2(1, 1));
    begin_fixed("toolbar", {{0, menus}, {screen.x, top}}, strip);
    draw_toolbar(*bench_, viewport_.tool);
    ImGui::End();
    if (preferences_->show_left) {
        begin_fixed("monitors", {{0, top}, {left - grip, bottom}});
        monitors_.draw(*bench_);
        ImGui::End();
        draw_splitter("left splitter", {{left - grip, top}, {left, bottom}},
                      preferences_->left_width, 1);
    }
    if (preferences_->show_right) {
        begin_fixed("parameters", {{right + grip, top}, {screen.x, bottom}}, strip);
        parameters_.draw(*bench_);
        ImGui::End();
        draw_splitter("right splitter", {{right, top}, {right + grip, bottom}},
                      preferences_->right_width, -1);
    }
    begin_fixed("timeline", {{left, bottom - bar}, {right, bottom}}, strip);
    draw_timeline(*bench_);
    ImGui::End();
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_MenuBarBg));
    begin_fixed("status", {{0, bottom}, screen}, strip);
    ImGui::PopStyleColor();
    status_.draw(*bench_, viewport_.bytes());
    ImGui::End();
    ImGui::PopStyleVar();
    viewport_.draw_interface({{left, top}, {right, bottom - bar}});
}

void Interface::draw(GLuint framebuffer, float monitor_scale) {
    // Many 4K screens do not report a scale, and text would be tiny on them.
    const float by_height = std::floor(ImGui::GetIO().DisplaySize.y / 1000 * 2) / 2;
    toolkit_.begin_frame(std::max({monitor_scale, by_height, 1.0F}) * preferences_->text_scale);
    run_shortcuts();
    draw_layout();
    if (bench_->reload_waits() && !dialogs_.is_open()) {
        dialogs_.ask("The file has changed",
                     bench_->document().source().label +
                         " was changed by another program, and you have unsaved edits here.",
                     {{"Reload and lose them", [this] { bench_->reload(); }},
                      {"Keep my edits", [this] { bench_->ignore_reload(); }}});
    }
    dialogs_.draw();
    bench_->attempt([&] { viewport_.draw_picture(framebuffer, preferences_->quality); });
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    Toolkit::end_frame();
}

} // namespace tumble
