// `tumble [SCENE]`: the interface in a real window.
#include "app/cli/commands.hpp"
#include "app/cli/signals.hpp"
#include "app/cli/start.hpp"
#include "app/gui/interface.hpp"
#include "app/workbench/counts.hpp"
#include "render/window.hpp"

#include <imgui_impl_glfw.h>

namespace tumble {
namespace {

using Clock = Worker::Clock;

/// Feeds the window's input to ImGui, and dropped files to the interface.
class Input {
public:
    Input(GLFWwindow* window, Interface& interface) : window_(window) {
        glfwSetWindowUserPointer(window, &interface);
        glfwSetDropCallback(window, [](GLFWwindow* target, int /*count*/, const char** paths) {
            static_cast<Interface*>(glfwGetWindowUserPointer(target))->open_file(paths[0]);
        });
        ImGui_ImplGlfw_InitForOpenGL(window, true);
    }
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input() {
        ImGui_ImplGlfw_Shutdown();
        glfwSetDropCallback(window_, nullptr);
    }

private:
    GLFWwindow* window_;
};

/// Wayland scales the framebuffer itself; elsewhere the interface has to.
float monitor_scale(GLFWwindow* window) {
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, nullptr);
    return scale / std::max(ImGui::GetIO().DisplayFramebufferScale.x, 1.0F);
}

void show_until_quit(GLFWwindow* window, Workbench& bench, Preferences& preferences) {
    // Most of a 60 Hz picture's time may go to simulating; a slower frame goes on in the
    // background.
    constexpr auto simulating = std::chrono::milliseconds(13);
    // Where the swap does not wait for the monitor, this keeps the loop from spinning.
    constexpr auto shortest_picture = std::chrono::milliseconds(7);
    Interface interface(bench, preferences);
    const Input input(window, interface);
    const StopSignals signals;
    std::string title;
    int swap_interval = -1;

    for (Clock::time_point last = Clock::now();
         !interface.should_quit() && StopSignals::received() == 0;) {
        std::this_thread::sleep_until(last + shortest_picture);
        const Clock::time_point now = Clock::now();
        bench.update(std::chrono::duration<double>(now - std::exchange(last, now)).count(),
                     now + simulating);

        glfwPollEvents();
        if (glfwWindowShouldClose(window) != 0) {
            glfwSetWindowShouldClose(window, GLFW_FALSE);
            glfwRestoreWindow(window);
            interface.request_quit();
        }
        if (glfwGetWindowAttrib(window, GLFW_ICONIFIED) != 0) {
            continue;
        }
        ImGui_ImplGlfw_NewFrame();
        interface.draw(0, monitor_scale(window));

        const Playback& playback = bench.player().playback;
        const int wanted = playback.pace == Pace::unlimited && !playback.paused() ? 0 : 1;
        if (std::exchange(swap_interval, wanted) != wanted) {
            glfwSwapInterval(wanted);
        }
        glfwSwapBuffers(window);
        if (const std::string current = interface.title();
            std::exchange(title, current) != current) {
            glfwSetWindowTitle(window, title.c_str());
        }
    }
}

} // namespace

int window_command(const WindowOptions& options, const SimulatingOptions& common,
                   const Console& console) {
    const bool is_default = options.scene.empty() && options.resume.empty();
    // Refused before any window opens.
    Start start = is_default ? Start{built_in_scene("demo"),
                                     load_scene(built_in_scene("demo"), common.settings)}
                             : find_start(options.scene, options.resume, common.settings);
    const fs::path layout_file = preferences_file();
    Preferences preferences = load_preferences(layout_file);

    auto window =
        std::make_unique<render::Window>(options.size ? options.size : preferences.window_size);
    GLFWwindow* const handle = window->handle();
    Platform platform = open_platform(common.platform, std::move(window));
    print_advice(platform, console);

    std::vector<std::string> settings =
        is_default ? counts_to_suit(platform, start.scene) : std::vector<std::string>();
    if (!start.saved) {
        settings.insert(settings.end(), common.settings.begin(), common.settings.end());
    }
    Workbench bench(platform, {start.source, settings}, common.sort);
    if (start.saved) {
        bench.resume({*std::move(start.saved), start.source}, start.changes);
    }
    show_until_quit(handle, bench, preferences);
    bench.stop_series();

    if (!options.size) {
        glm::ivec2& size = preferences.window_size.emplace();
        glfwGetWindowSize(handle, &size.x, &size.y);
    }
    glfwHideWindow(handle);
    if (!layout_file.empty() &&
        !bench.attempt([&] { save_preferences(layout_file, preferences); })) {
        console.err << "tumble: the layout was not saved: " << bench.notice.value().text << '\n';
    }
    return exit_code::success;
}

} // namespace tumble
