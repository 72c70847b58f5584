// How the user has arranged the window. It is kept in their configuration folder.
#pragma once

#include "app/io/files.hpp"
#include "sim/scene/scene.hpp"

namespace tumble {

struct Preferences {
    std::optional<glm::ivec2> window_size;
    float left_width = 20; ///< In font heights, as is the next.
    float right_width = 21;
    float text_scale = 1; ///< On top of the monitor's own.
    bool show_left = true;
    bool show_right = true;
    std::optional<Quality> quality; ///< Empty: what the device can afford.
};

/// Empty if the system names no such folder.
fs::path preferences_file();

/// A missing or damaged file gives the defaults: it is only a layout.
Preferences load_preferences(const fs::path& file);
void save_preferences(const fs::path& file, const Preferences& preferences);

} // namespace tumble
