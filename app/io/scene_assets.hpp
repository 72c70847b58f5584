// The files that a scene names: reading them, and keeping them within reach when it is saved.
#pragma once

#include "app/io/scene_file.hpp"

namespace tumble {

/// What a checkpoint files an asset under.
std::string asset_key(const FileSource& file);

/// Reads each file that is not attached yet, or has changed. Throws `ParameterError`.
void attach_files(Scene& scene, const SceneSource& source);

/// What no output may overwrite: the scene's own file, and those that it names.
std::vector<fs::path> inputs_of(Scene scene, const SceneSource& source);

/// The scene as it must be written to `target`, to find its files from there. With `copies`, or
/// where a file exists only in a checkpoint, a copy is written beside the target.
Scene relocated(Scene scene, const SceneSource& source, const fs::path& target, bool copies);

/// A scene that shows a file of particles, in a box that fits it. Throws `InputError`.
SceneSource scene_around(const fs::path& file);

} // namespace tumble
