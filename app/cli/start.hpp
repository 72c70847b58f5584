// What a simulating command starts from: a scene, or a checkpoint with changes.
#pragma once

#include "app/io/checkpoint.hpp"

namespace tumble {

struct Start {
    SceneSource source;
    Scene scene;
    fs::path checkpoint{}; ///< Empty, with `saved`, unless the run is resumed.
    std::optional<SavedRun> saved{};
    Changes changes{}; ///< To make once it is resumed.
};

/// `scene` may be empty if `resume` is not, and may itself name a checkpoint. Throws `InputError`.
Start find_start(const std::string& scene, const fs::path& resume,
                 std::span<const std::string> settings);

} // namespace tumble
