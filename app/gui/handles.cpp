#include "app/gui/handles.hpp"

#include "app/frame/shot.hpp"
#include "app/workbench/entries.hpp"

namespace tumble {
namespace {

std::optional<glm::vec2> on_screen(glm::dvec3 point, const render::Camera& camera,
                                   const Rectangle& place) {
    const glm::dvec3 seen = camera.project(point, place.size());
    return seen.z > 0 ? std::optional(place.min + glm::vec2(seen)) : std::nullopt;
}

void draw_outline(const Bounds& box, const render::Camera& camera, const Rectangle& place) {
    const auto corner = [&](int bits) { return on_screen(box.corner(bits), camera, place); };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if (const auto from = corner(bits), to = corner(bits | axis);
                (bits & axis) == 0 && from && to) {
                ImGui::GetWindowDrawList()->AddLine(to_imgui(*from), to_imgui(*to),
                                                    IM_COL32(245, 180, 75, 150));
            }
        }
    }
}

} // namespace

std::vector<PlacedHandle> place_handles(const Player& player) {
    const Scene& scene = player.scene();
    const glm::dvec3 middle = middle_of(scene);
    std::vector<PlacedHandle> placed;
    for (const auto& [entry, label, shape, point] : handles_of(scene)) {
        // The walls come first.
        if (placed.size() < player.facts().walls.size()) {
            const FrameFacts::WallFacts& wall = player.facts().walls[placed.size()];
            placed.push_back({entry,
                              label,
                              shape->offset,
                              wall.pose.pivot + shape->offset - wall.offset - middle,
                              {}});
        } else if (point) {
            placed.push_back(
                {entry, label, shape->offset, point.value() + shape->offset - middle, {}});
        } else {
            const Region region = Region::of(*shape, scene.domain);
            placed.push_back({entry, label, shape->offset, region.middle() - middle,
                              Bounds{region.min - middle, region.max - middle}});
        }
    }
    return placed;
}

std::optional<PlacedHandle> handle_under_mouse(const Player& player, const render::Camera& camera,
                                               const Rectangle& place) {
    std::optional<PlacedHandle> nearest;
    float reach = em(1);
    for (const PlacedHandle& handle : place_handles(player)) {
        const glm::vec2 at = on_screen(handle.point, camera, place).value_or(glm::vec2(INFINITY));
        if (const float distance = glm::distance(at, to_glm(ImGui::GetMousePos()));
            distance < reach) {
            reach = distance;
            nearest = handle;
        }
    }
    return nearest;
}

void draw_handles(const Player& player, const render::Camera& camera, const Rectangle& place) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const PlacedHandle& handle : place_handles(player)) {
        if (handle.outline) {
            draw_outline(*handle.outline, camera, place);
        }
        if (const std::optional<glm::vec2> at = on_screen(handle.point, camera, place)) {
            list.AddCircleFilled(to_imgui(*at), em(0.5F), IM_COL32(20, 23, 30, 220));
            list.AddCircleFilled(to_imgui(*at), em(0.35F),
                                 handle.outline ? colours::changed : colours::accent);
            list.AddText(to_imgui(*at + glm::vec2(em(0.7F), -em(0.55F))), IM_COL32_WHITE,
                         handle.label.c_str());
            landmark(handle.entry + " handle", {*at - em(0.5F), *at + em(0.5F)});
        }
    }
}

} // namespace tumble
