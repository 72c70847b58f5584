// The scene that the user edits and saves: its file, its changes, and undo.
#pragma once

#include "app/io/scene_file.hpp"
#include "sim/simulation.hpp"

#include <map>

namespace tumble {

std::map<std::string, Value> values_of(const Scene& scene);

class Document {
public:
    /// `settings` are KEY=VALUE, and apply again at each reload. Throws `InputError`.
    Document(SceneSource source, std::vector<std::string> settings);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// As its file has it.
    [[nodiscard]] const Scene& baseline() const { return baseline_; }
    [[nodiscard]] const SceneSource& source() const { return source_; }

    /// With `merge`, undo takes this and the last edit of the same keys back together.
    /// The camera is not undone, and does not count as unsaved.
    void edit(const Simulation::Changes& changes, bool merge = false);

    [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redo_.empty(); }
    /// Each returns what it changed.
    Simulation::Changes undo() { return travel(undo_, redo_); }
    Simulation::Changes redo() { return travel(redo_, undo_); }

    /// Takes a recording in place of the scene.
    void replace(Scene scene);

    [[nodiscard]] bool has_unsaved_edits() const;
    /// What differs from the file, as `--set` options quoted for a shell.
    [[nodiscard]] std::string changes_as_options() const;

    /// Refuses a scene that would not load again.
    void save_as(const fs::path& file);

    /// Whether something else has written the file since this last asked.
    bool changed_on_disk();
    /// Throws `InputError` if the file is broken now.
    [[nodiscard]] Document reloaded() const;

private:
    Simulation::Changes travel(std::vector<Simulation::Changes>& from,
                               std::vector<Simulation::Changes>& to);
    Simulation::Changes exchange(const Simulation::Changes& changes);

    SceneSource source_;
    std::vector<std::string> settings_;
    Scene scene_;
    Scene baseline_;
    std::optional<Scene> opened_; ///< As it was opened or saved. Empty after a recording.
    std::vector<Simulation::Changes> undo_;
    std::vector<Simulation::Changes> redo_;
    fs::file_time_type written_;
};

/// The values of `to` that differ in `from` or are not there. Events are not looked at.
Simulation::Changes differences(const Scene& from, const Scene& to);

} // namespace tumble
