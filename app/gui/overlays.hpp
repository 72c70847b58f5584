// What is drawn over the picture.
#pragma once

#include "app/gui/widgets.hpp"
#include "app/workbench/workbench.hpp"

namespace tumble {

/// The legend, and rings around the tool and the inspected sphere. Inside the picture's window.
void draw_marks(const Player& player, const render::Camera& camera, const Rectangle& place);

/// The notice and the inspector, in small windows of their own.
void draw_notes(Workbench& bench, const Rectangle& place);

} // namespace tumble
