// The desktop window and its context, through GLFW.
#pragma once

#include "render/context.hpp"

#include <GLFW/glfw3.h>

namespace tumble::render {

class Window final : public Context {
public:
    enum class Showing { shown, hidden };

    /// Without a size, it takes most of the monitor.
    explicit Window(std::optional<glm::ivec2> size, Showing showing = Showing::shown);

    [[nodiscard]] GLFWwindow* handle() const { return window_.get(); }

private:
    struct Library {
        Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library() { glfwTerminate(); }
    };

    Library library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_{nullptr, glfwDestroyWindow};
};

} // namespace tumble::render
