// The scene that the user edits and saves: its file, its changes, and undo.
#pragma once

#include "app/io/scene_file.hpp"
#include "sim/simulation.hpp"

#include <map>

namespace tumble {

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
    void edit(const Changes& changes, bool merge = false);

    /// An edit that adds or removes an entry of a list.
    void restructure(Scene scene);

    [[nodiscard]] bool can_undo() const { return !undo_.empty(); }
    [[nodiscard]] bool can_redo() const { return !redo_.empty(); }
    /// Each returns the values that it changed, unless it changed the lists.
    Changes undo() { return travel(undo_, redo_); }
    Changes redo() { return travel(redo_, undo_); }

    /// Reads the files that the scene names, if they are new or have changed.
    void refresh_files();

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
    /// What going back takes: the earlier values, or the whole earlier scene.
    using Step = std::variant<Changes, Scene>;

    Changes travel(std::vector<Step>& from, std::vector<Step>& to);
    Changes exchange(const Changes& changes);

    SceneSource source_;
    std::vector<std::string> settings_;
    Scene scene_;
    Scene baseline_;
    std::optional<Scene> opened_; ///< As it was opened or saved. Empty after a recording.
    std::vector<Step> undo_;
    std::vector<Step> redo_;
    fs::file_time_type written_;
};

} // namespace tumble
