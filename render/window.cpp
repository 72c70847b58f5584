#include "render/window.hpp"

#include <cstdlib>
#include <filesystem>
#include <format>

namespace tumble::render {
namespace {

[[noreturn]] void fail(std::string_view doing) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    throw GraphicsError(std::format("cannot {}: {}. `tumble run` works without a display", doing,
                                    reason != nullptr ? reason : "no reason given"));
}

glm::ivec2 comfortable_size() {
    glm::ivec2 free{1280, 720};
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &free.x, &free.y);
    }
    return glm::max(free * 5 / 6, glm::min(free, glm::ivec2(1280, 720)));
}

} // namespace

Window::Library::Library() {
    locate_egl_drivers(); // Wayland contexts come from EGL.
#ifdef __linux__
    // A packaged libX11 cannot find its locale tables, which titles and typed text need.
    std::error_code ignored;
    const auto locales = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() /
                         "../share/tumble/x11-locale";
    if (std::filesystem::exists(locales, ignored)) {
        setenv("XLOCALEDIR", locales.c_str(), 0);
    }
    // Otherwise GLFW tries Wayland first, which prints an error of its own.
    const bool wayland =
        std::getenv("WAYLAND_DISPLAY") != nullptr || std::getenv("WAYLAND_SOCKET") != nullptr;
    glfwInitHint(GLFW_PLATFORM, wayland ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_X11);
#endif
    if (glfwInit() == GLFW_FALSE) {
        fail("reach a display");
    }
}

Window::Window(std::optional<glm::ivec2> size, Showing showing) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, showing == Showing::shown ? GLFW_TRUE : GLFW_FALSE);
    const glm::ivec2 wanted = size.value_or(comfortable_size());
    window_.reset(glfwCreateWindow(wanted.x, wanted.y, "Tumble", nullptr, nullptr));
    if (!window_) {
        fail("open a window with OpenGL 4.5");
    }
    glfwMakeContextCurrent(handle());
    load_functions(
        [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
}

} // namespace tumble::render
