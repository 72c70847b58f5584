#include "app/gui/viewport.hpp"

#include "app/frame/shot.hpp"
#include "app/gui/handles.hpp"
#include "app/gui/overlays.hpp"
#include "render/readback.hpp"

#include <format>

namespace tumble {
namespace {

/// Five digits are plenty for a hand, and keep saved scenes readable.
double tidy(double value, double scale) {
    const double step = std::pow(10.0, std::floor(std::log10(scale)) - 4);
    return std::stod(std::format("{:.12g}", std::round(value / step) * step));
}

glm::dvec3 tidy(glm::dvec3 point, double scale) {
    return glm::clamp(glm::dvec3(tidy(point.x, scale), tidy(point.y, scale), tidy(point.z, scale)),
                      -1e6, 1e6);
}

Quality best_quality(const Platform& platform) {
    return platform.context->info().software ? Quality::low : Quality::high;
}

} // namespace

Viewport::Viewport(Workbench& bench)
    : bench_(&bench), affordable_(best_quality(bench.platform())) {}

glm::ivec2 Viewport::pixel_size() const {
    return glm::clamp(
        glm::ivec2(glm::round(place_.size() * to_glm(ImGui::GetIO().DisplayFramebufferScale))), 1,
        render::max_picture_side);
}

render::Camera Viewport::camera() const {
    return camera_of(bench_->player().scene(), pixel_size());
}

glm::dvec3 Viewport::mouse_ray() const {
    return camera().ray(to_glm(ImGui::GetMousePos()) - place_.min, place_.size());
}

std::optional<render::Hit> Viewport::hit_under_mouse() const {
    const glm::vec2 share = (to_glm(ImGui::GetMousePos()) - place_.min) / place_.size();
    return renderer_.pick(bench_->player().loop().buffers(), share * glm::vec2(pixel_size()));
}

/// On a sphere, else on the floor, else as far away as the camera's target; and inside the box.
glm::dvec3 Viewport::point_under_mouse(const std::optional<render::Hit>& hit) const {
    const Scene& scene = bench_->player().scene();
    const glm::dvec3 half = scene.domain.max - middle_of(scene);
    const render::Camera view = camera();
    const glm::dvec3 ray = mouse_ray();
    const double to_floor = (-half.z - view.eye().z) / ray.z;
    const glm::dvec3 on_floor = view.eye() + to_floor * ray;
    const bool over_floor =
        to_floor > 0 && std::abs(on_floor.x) <= half.x && std::abs(on_floor.y) <= half.y;
    const double depth = hit ? hit->depth : over_floor ? to_floor : view.distance;
    return glm::clamp(view.eye() + depth * ray, -half, half);
}

std::optional<double> Viewport::ball_depth() const {
    const Body& ball = bench_->player().facts().ball;
    const glm::dvec3 to_ball = ball.centre - middle_of(bench_->player().scene()) - camera().eye();
    const glm::dvec3 ray = mouse_ray();
    const double along = glm::dot(to_ball, ray) / glm::dot(ray, ray);
    return along > 0 && glm::distance(to_ball, along * ray) < ball.radius ? std::optional(along)
                                                                          : std::nullopt;
}

void Viewport::move_camera(const render::Camera& moved) {
    const render::Camera before = camera();
    Changes changes;
    if (moved.yaw != before.yaw || moved.pitch != before.pitch) {
        changes = {{"camera.yaw", tidy(std::remainder(glm::degrees(moved.yaw), 360), 100)},
                   {"camera.pitch", tidy(std::clamp(glm::degrees(moved.pitch), -90.0, 90.0), 100)}};
    }
    if (moved.distance != before.distance) {
        changes.emplace_back("camera.distance",
                             std::clamp(tidy(moved.distance, moved.distance), 1e-7, 1e8));
    }
    if (moved.target != before.target) {
        changes.emplace_back(
            "camera.target",
            tidy(moved.target + middle_of(bench_->player().scene()), moved.distance));
    }
    if (!changes.empty()) {
        bench_->edit(changes);
    }
}

void Viewport::begin_drag() {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || ImGui::GetIO().KeyShift) {
        drag_ = Drag::pan;
        return;
    }
    drag_ = Drag::orbit;
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        return;
    }
    const Scene& scene = bench_->player().scene();
    const render::Camera view = camera();
    if (tool == MouseTool::orbit) {
        // The ball can be taken even where spheres cover it.
        if (const std::optional<double> depth = ball_depth()) {
            const glm::dvec3 point = view.eye() + *depth * mouse_ray();
            grip_ = {point, view.forward(),
                     bench_->player().facts().ball.centre - middle_of(scene) - point};
            drag_ = Drag::ball;
        }
        return;
    }
    if (tool == MouseTool::move) {
        if (const std::optional<PlacedHandle> handle =
                handle_under_mouse(bench_->player(), view, place_)) {
            const glm::dvec3 point =
                view.eye() + glm::dot(handle->point - view.eye(), view.forward()) * mouse_ray();
            grip_ = {point, view.forward(), handle->offset - point};
            dragged_key_ = handle->entry + ".offset";
            has_moved_ = false;
            drag_ = Drag::entry;
        }
        return;
    }
    const glm::dvec3 point = point_under_mouse(hit_under_mouse());
    if (tool == MouseTool::drop) {
        bench_->drop_ball(tidy(point + middle_of(scene) + glm::dvec3(0, 0, 2 * scene.tool.radius),
                               view.distance));
        drag_ = Drag::none;
        return;
    }
    // Pushing and stirring sweep through the pile; grabbing lifts out of it.
    const bool level = tool != MouseTool::grab && std::abs(glm::normalize(mouse_ray()).z) > 0.15;
    grip_ = {point, level ? glm::dvec3(0, 0, 1) : view.forward(), glm::dvec3(0)};
    drag_ = Drag::tool;
}

void Viewport::continue_drag() {
    render::Camera view = camera();
    const glm::dvec2 moved = to_glm(ImGui::GetIO().MouseDelta);
    const double height = place_.size().y;
    if (drag_ == Drag::orbit) {
        view.yaw -= 4 * moved.x / height;
        view.pitch += 3 * moved.y / height;
        move_camera(view);
    } else if (drag_ == Drag::pan) {
        view.target +=
            glm::dvec3(-moved.x, moved.y, 0) * view.axes() * (view.distance / view.focal(height));
        move_camera(view);
    } else if (drag_ == Drag::entry && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        const glm::dvec3 point =
            view.eye() + glm::dot(grip_.point - view.eye(), grip_.normal) * mouse_ray();
        bench_->edit({{dragged_key_, tidy(point + grip_.offset, view.distance)}},
                     std::exchange(has_moved_, true));
    } else if (drag_ == Drag::tool ||
               (drag_ == Drag::ball && ImGui::IsMouseDragging(ImGuiMouseButton_Left))) {
        const Scene& scene = bench_->player().scene();
        const double depth =
            glm::dot(grip_.point - view.eye(), grip_.normal) / glm::dot(mouse_ray(), grip_.normal);
        if (!(depth > 0 && std::isfinite(depth))) {
            return;
        }
        const glm::dvec3 wanted =
            view.eye() + depth * mouse_ray() + grip_.offset + middle_of(scene);
        const glm::dvec3 point =
            tidy(glm::clamp(wanted, scene.domain.min, scene.domain.max), view.distance);
        // The mouse's tools are in the order of the scene's.
        bench_->act(drag_ == Drag::ball
                        ? Changes{{"ball.orbit", 0.0}, {"ball.position", point}}
                        : Changes{{"tool.mode", std::string(name_of(static_cast<ToolMode>(tool)))},
                                  {"tool.position", point}});
    }
}

void Viewport::end_drag() {
    const bool clicked = ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                         to_glm(ImGui::GetMouseDragDelta()) == glm::vec2(0);
    if (drag_ == Drag::tool) {
        bench_->act({{"tool.mode", "none"}});
    } else if (clicked && tool == MouseTool::orbit) {
        const std::optional<render::Hit> hit = hit_under_mouse();
        bench_->player().inspect(hit ? std::optional(hit->id) : std::nullopt);
    }
    drag_ = Drag::none;
}

void Viewport::take_input() {
    ImGui::InvisibleButton("picture", to_imgui(place_.size()),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    landmark("picture");
    if (ImGui::IsItemActivated()) {
        begin_drag();
    } else if (ImGui::IsItemActive()) {
        continue_drag();
    } else if (drag_ != Drag::none) {
        end_drag();
    }
    if (!ImGui::IsItemHovered()) {
        return;
    }
    if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0) {
        render::Camera view = camera();
        view.distance *= std::pow(0.88, wheel);
        move_camera(view);
    }
    if (tool != MouseTool::orbit || ball_depth()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    }
}

void Viewport::draw_interface(const Rectangle& place) {
    place_ = place;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
    begin_fixed("viewport", place,
                ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                    ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    bench_->attempt([&] { take_input(); });
    draw_marks(bench_->player(), camera(), place);
    if (tool == MouseTool::move) {
        draw_handles(bench_->player(), camera(), place);
    }
    ImGui::End();
    draw_notes(*bench_, place);
}

/// Starts from the best, and steps down while even the quicker pictures take too long.
void Viewport::adapt_quality() {
    constexpr size_t trial_pictures = 12;
    constexpr float budget = 7000; // µs
    const glm::uvec3 load(pixel_size(), std::bit_width(bench_->player().facts().particles));
    if (std::exchange(load_, load) != load) {
        affordable_ = best_quality(bench_->platform());
        pictures_at_quality_ = 0;
    }
    const Series& times = bench_->player().loop().timings()[Stage::draw];
    if (++pictures_at_quality_ < trial_pictures || times.size() < trial_pictures / 2 ||
        affordable_ == Quality::low) {
        return;
    }
    // The quickest is the one that shared the card least with the simulation.
    float quickest = INFINITY;
    for (size_t i = times.size() - trial_pictures / 2; i < times.size(); ++i) {
        quickest = std::min(quickest, times[i]);
    }
    if (quickest > budget) {
        affordable_ = static_cast<Quality>(static_cast<int>(affordable_) - 1);
        pictures_at_quality_ = 0;
    }
}

void Viewport::draw_picture(GLuint framebuffer, std::optional<Quality> quality) {
    if (!quality) {
        adapt_quality();
    }
    Player& player = bench_->player();
    player.loop().draw(renderer_, shot_of(player.scene(), player.facts(), pixel_size(),
                                          quality.value_or(affordable_)));
    const ImGuiIO& io = ImGui::GetIO();
    const glm::vec2 scale = to_glm(io.DisplayFramebufferScale);
    renderer_.present(framebuffer,
                      glm::round(glm::vec2(place_.min.x, io.DisplaySize.y - place_.max.y) * scale),
                      glm::round(place_.size() * scale));
}

render::Image Viewport::screenshot() {
    Player& player = bench_->player();
    renderer_.draw(player.loop().buffers(), shot_of(player.scene(), player.facts(), pixel_size(),
                                                    player.scene().look.quality));
    return render::read_image(renderer_.picture());
}

} // namespace tumble
