// The strips above and below the picture. Each draws inside an open window.
#pragma once

#include "app/gui/viewport.hpp"

namespace tumble {

/// Play, step, reset, the pace, the mouse tools and recording.
void draw_toolbar(Workbench& bench, MouseTool& tool);

void draw_timeline(Workbench& bench);

/// Goes to the last snapshot before the frame shown.
void step_back(Workbench& bench);

void toggle_recording(Workbench& bench);

/// The back end, the rates and the memory.
class StatusBar {
public:
    void draw(Workbench& bench, size_t picture_bytes);

private:
    double since_ = 0; ///< The interval being averaged over, in wall seconds.
    double simulated_before_ = 0;
    int pictures_ = 0;
    double picture_rate_ = 0;
    double pace_ = 0;
};

} // namespace tumble
