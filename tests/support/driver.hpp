// Drives the real interface with injected mouse and keys, off screen.
#pragma once

#include "app/gui/interface.hpp"
#include "sim/measure.hpp"

namespace tumble {

class Driver {
public:
    Driver(Backend backend, const SceneSource& source, glm::ivec2 size = {1280, 720})
        : platform_(open_headless_platform({{.backend = backend}, {}}, true)),
          bench(platform_, {source, {}}, {}), interface(bench, preferences),
          screen_(size, GL_RGBA8), framebuffer_(screen_) {
        preferences.quality = Quality::low;
        io().UserData = &landmarks;
        io().DisplaySize = to_imgui(size);
        bench.player().playback.set_paused(true);
        tick(2);
    }

    static ImGuiIO& io() { return ImGui::GetIO(); }
    Player& player() { return bench.player(); }

    /// One picture, at 60 Hz unless told. Every frame that is due gets finished.
    void tick(int count = 1, double seconds = 1.0 / 60) {
        for (int i = 0; i < count; ++i) {
            bench.update(seconds, Worker::Clock::now() + std::chrono::minutes(1));
            landmarks.clear();
            io().DeltaTime = static_cast<float>(seconds);
            interface.draw(framebuffer_.id(), 1);
            render::check_gl("drawing the interface");
        }
    }

    /// A point of a control, by shares of its width and height.
    glm::vec2 at(const std::string& name, glm::vec2 share = glm::vec2(0.5F)) {
        if (!landmarks.contains(name)) {
            throw std::runtime_error("not on screen: " + name);
        }
        return landmarks.at(name).min + share * landmarks.at(name).size();
    }

    void move_to(glm::vec2 point) {
        io().AddMousePosEvent(point.x, point.y);
        tick();
    }

    void drag(glm::vec2 from, glm::vec2 to, int button = 0, int moves = 4) {
        move_to(from);
        io().AddMouseButtonEvent(button, true);
        tick();
        for (int i = 1; i <= moves; ++i) {
            move_to(glm::mix(from, to, static_cast<float>(i) / static_cast<float>(moves)));
        }
        io().AddMouseButtonEvent(button, false);
        tick(3);
    }

    void click(glm::vec2 point) { drag(point, point, 0, 0); }
    void click(const std::string& name) { click(at(name)); }

    void press(ImGuiKeyChord chord) {
        for (const bool down : {true, false}) {
            for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift}) {
                io().AddKeyEvent(modifier, down && (chord & modifier) != 0);
            }
            io().AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), down);
            tick(2);
        }
    }

    /// Into whatever has the keyboard, then Enter.
    void type(const std::string& words) {
        io().AddInputCharactersUTF8(words.c_str());
        tick();
        press(ImGuiKey_Enter);
    }

    void search(const std::string& words) {
        press(ImGuiMod_Ctrl | ImGuiKey_F);
        type(words);
    }

    void type_into(const std::string& key, const std::string& words) {
        search(key);
        io().AddKeyEvent(ImGuiMod_Ctrl, true);
        click(at(key, {0.9F, 0.5F}));
        io().AddKeyEvent(ImGuiMod_Ctrl, false);
        tick();
        type(words);
    }

    /// Plays to that frame and pauses, without drawing on the way.
    void play_to(uint32_t frame) {
        while (player().facts().frame < frame && !(bench.notice && bench.notice->is_error)) {
            player().playback.step_once();
            bench.update(0, Worker::Clock::now() + std::chrono::minutes(1));
        }
        tick();
    }

    std::string hash() { return state_hash(player().settle().download()); }
    std::string notice() const { return bench.notice ? bench.notice->text : ""; }
    GLuint framebuffer() const { return framebuffer_.id(); }

private:
    Platform platform_;

public:
    Preferences preferences;
    Landmarks landmarks;
    Workbench bench;
    Interface interface;

private:
    render::Texture screen_;
    render::Framebuffer framebuffer_;
};

} // namespace tumble
