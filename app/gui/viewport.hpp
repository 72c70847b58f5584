// The picture in the window: draws it, and turns the mouse into camera moves and tools.
#pragma once

#include "app/gui/widgets.hpp"
#include "app/workbench/workbench.hpp"

namespace tumble {

enum class MouseTool { orbit, grab, push, stir, drop, move };
constexpr auto names_of(MouseTool /*tag*/) {
    return std::to_array<std::string_view>({"Orbit", "Grab", "Push", "Stir", "Drop", "Move"});
}

class Viewport {
public:
    explicit Viewport(Workbench& bench);

    /// Takes input and adds the overlays. `place` is in ImGui's coordinates.
    void draw_interface(const Rectangle& place);

    /// Draws the picture into its place in the framebuffer.
    void draw_picture(GLuint framebuffer, std::optional<Quality> quality);

    /// The view at the scene's own quality.
    render::Image screenshot();

    /// Of OpenGL's buffers and images.
    [[nodiscard]] size_t bytes() const {
        return renderer_.bytes() + bench_->player().loop().buffers().bytes();
    }
    [[nodiscard]] Quality affordable_quality() const { return affordable_; }

    MouseTool tool = MouseTool::orbit;

private:
    enum class Drag { none, orbit, pan, ball, tool, entry };

    /// Dragged things move in a plane through where they were taken hold of.
    struct Grip {
        glm::dvec3 point{0};
        glm::dvec3 normal{0, 0, 1};
        glm::dvec3 offset{0}; ///< From there to the thing's centre.
    };

    void take_input();
    void begin_drag();
    void continue_drag();
    void end_drag();
    void move_camera(const render::Camera& moved);
    [[nodiscard]] render::Camera camera() const;
    [[nodiscard]] glm::dvec3 mouse_ray() const;
    [[nodiscard]] std::optional<render::Hit> hit_under_mouse() const;
    [[nodiscard]] glm::dvec3 point_under_mouse(const std::optional<render::Hit>& hit) const;
    [[nodiscard]] std::optional<double> ball_depth() const;
    [[nodiscard]] glm::ivec2 pixel_size() const;
    void adapt_quality();

    Workbench* bench_;
    render::Renderer renderer_;
    Rectangle place_;
    Drag drag_ = Drag::none;
    Grip grip_;
    std::string dragged_key_; ///< The offset of the entry that is being moved.
    bool has_moved_ = false;
    Quality affordable_;
    size_t pictures_at_quality_ = 0; ///< Since the quality, the size or the count last changed.
    glm::uvec3 load_{0};             ///< That size, and the count to within a factor of two.
};

} // namespace tumble
