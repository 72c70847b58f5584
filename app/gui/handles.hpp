// The handles by which the mouse moves walls, emitters, sinks and gauges.
#pragma once

#include "app/gui/widgets.hpp"
#include "app/workbench/player.hpp"

namespace tumble {

struct PlacedHandle {
    std::string entry;
    std::string label;
    glm::dvec3 offset;             ///< The entry's.
    glm::dvec3 point;              ///< From the middle of the box.
    std::optional<Bounds> outline; ///< Likewise, for what is not drawn anyway.
};

std::vector<PlacedHandle> place_handles(const Player& player);

/// The nearest to the mouse, if one is near enough to take.
std::optional<PlacedHandle> handle_under_mouse(const Player& player, const render::Camera& camera,
                                               const Rectangle& place);

void draw_handles(const Player& player, const render::Camera& camera, const Rectangle& place);

} // namespace tumble
