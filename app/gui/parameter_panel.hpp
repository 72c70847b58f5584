// The right panel: a control for every row of the parameter table. It knows no parameter by name.
#pragma once

#include "app/workbench/workbench.hpp"

namespace tumble {

class ParameterPanel {
public:
    ParameterPanel() = default;
    ParameterPanel(const ParameterPanel&) = delete;
    ParameterPanel& operator=(const ParameterPanel&) = delete;

    /// Inside an open window.
    void draw(Workbench& bench);
    void focus_search() { focus_search_ = true; }

private:
    struct Row {
        Parameter parameter;
        Value value;    ///< As it is running, or for one that needs a restart as it will be.
        Value baseline; ///< As the scene's file has it.
        bool changed;
        float height = 0; ///< In em, when it was last drawn.
    };

    void refresh_rows(Workbench& bench);
    void draw_toolbar(Workbench& bench);
    void place_row(Workbench& bench, Row& row);
    void draw_row(Workbench& bench, const Row& row);

    // What the rows were made from. With many walls or gauges, making them takes milliseconds.
    Scene document_;
    SceneSettings running_;
    SceneSettings baseline_;
    std::vector<Row> rows_; ///< Those that have a use. They point into `document_`.

    std::string search_;
    bool only_changed_ = false;
    bool focus_search_ = false;
    std::string gesture_; ///< The key that is being dragged or typed: its edits undo as one.
};

} // namespace tumble
