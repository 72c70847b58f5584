// The right panel: a control for every row of the parameter table. It knows no parameter by name.
#pragma once

#include "app/workbench/workbench.hpp"

namespace tumble {

class ParameterPanel {
public:
    /// Inside an open window.
    void draw(Workbench& bench);
    void focus_search() { focus_search_ = true; }

private:
    struct Row;
    void draw_toolbar(Workbench& bench);
    void draw_row(Workbench& bench, const Row& row);

    std::string search_;
    bool only_changed_ = false;
    bool focus_search_ = false;
    std::string gesture_; ///< The key that is being dragged or typed: its edits undo as one.
};

} // namespace tumble
