// The whole user interface: the layout, the menus and the shortcuts. It needs no window system.
#pragma once

#include "app/gui/bars.hpp"
#include "app/gui/dialogs.hpp"
#include "app/gui/monitor_panel.hpp"
#include "app/gui/parameter_panel.hpp"
#include "app/gui/preferences.hpp"
#include "app/gui/toolkit.hpp"

namespace tumble {

class Interface {
public:
    Interface(Workbench& bench, Preferences& preferences);

    /// Takes the input that ImGui has been given, and draws everything into the framebuffer.
    void draw(GLuint framebuffer, float monitor_scale);

    // Each of these asks first if edits would be lost.
    void request_quit();
    void open_file(const fs::path& file);

    [[nodiscard]] bool should_quit() const { return quit_; }
    [[nodiscard]] std::string title() const;

private:
    /// Something in a menu, on a key, or both.
    struct Command {
        std::string_view menu; ///< Empty if it is only a key.
        const char* label;
        ImGuiKeyChord keys;
        std::function<void()> action;
    };

    std::vector<Command> file_commands();
    std::vector<Command> other_commands();
    void run_shortcuts();
    float draw_menus();
    void draw_add_menu();
    void draw_view_menu();
    void draw_layout();
    void draw_splitter(const char* name, const Rectangle& place, float& width, float direction);

    void guard_edits(const std::function<void()>& action);
    void save(const std::function<void()>& then);
    void save_as(const std::function<void()>& then);
    void save_screenshot();
    void reset_camera();
    [[nodiscard]] fs::path suggestion(std::string_view ending) const;

    Workbench* bench_;
    Preferences* preferences_;
    Toolkit toolkit_;
    Viewport viewport_;
    MonitorPanel monitors_;
    ParameterPanel parameters_;
    StatusBar status_;
    Dialogs dialogs_;
    std::vector<Command> commands_;
    bool quit_ = false;
};

} // namespace tumble
