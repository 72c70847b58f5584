// The left panel: sort timings first, then the particle count and plots of the run.
#pragma once

#include "app/workbench/workbench.hpp"

namespace tumble {

class MonitorPanel {
public:
    /// Inside an open window.
    void draw(Workbench& bench);

private:
    void draw_count(Workbench& bench);

    std::optional<double> dragged_count_;
};

} // namespace tumble
