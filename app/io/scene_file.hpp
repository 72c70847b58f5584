// Scenes as TOML: from a file or built in, with `--set` on top.
#pragma once

#include "app/io/files.hpp"
#include "sim/scene/scene.hpp"

#include <map>
#include <span>

namespace tumble {

constexpr int64_t scene_format = 1;

struct SceneSource {
    std::string label; ///< For messages.
    std::string text;
    fs::path file; ///< Empty for a built-in scene. The scene's relative paths start beside it.

    // For a built-in scene, and that of a checkpoint.
    std::map<std::string, std::shared_ptr<const Asset>> stored{}; ///< By `asset_key`.
    std::vector<fs::path> made_from{};
    bool is_sealed = false; ///< Whether it may use the stored files only.
};

/// Without their meshes.
std::vector<SceneSource> built_in_scenes();
/// Throws `InputError`.
SceneSource built_in_scene(const std::string& name);

/// Throws `InputError`.
SceneSource read_scene(const fs::path& file);

/// A file of that name, or else the built-in scene. Throws `InputError`.
SceneSource find_scene(const std::string& name);

/// `settings` are KEY=VALUE. The result is fit to simulate; else this throws `InputError`, with
/// the file, line and key or with the setting.
Scene load_scene(const SceneSource& source, std::span<const std::string> settings = {});

} // namespace tumble
