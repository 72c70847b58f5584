// A whole run in one file. docs/files.md gives the layout.
#pragma once

#include "app/io/scene_file.hpp"
#include "sim/simulation.hpp"

namespace tumble {

struct Checkpoint {
    SavedRun run;
    SceneSource source; ///< The run's script, with the files that the checkpoint holds.
};

/// `inputs` are the files that the run was made from, which a resumed run goes on protecting.
void write_checkpoint(const fs::path& path, const SavedRun& run,
                      std::span<const fs::path> inputs = {});

/// By its first bytes.
bool is_checkpoint(const fs::path& path);

/// Throws `InputError`, naming the file, if it is damaged, too new, or something else altogether.
Checkpoint read_checkpoint(const fs::path& path);

/// Applies `--set` options from the checkpoint's moment on. Given the scene that a command names,
/// whatever differs there is applied instead. Throws `InputError`.
Changes changes_on_resume(const SavedRun& run, std::span<const std::string> settings,
                          const std::optional<Scene>& named);

} // namespace tumble
