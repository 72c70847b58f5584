// Everything that the window can do, with no user interface. No action throws: each reports a
// notice.
#pragma once

#include "app/io/checkpoint.hpp"
#include "app/regression/check.hpp"
#include "app/workbench/document.hpp"
#include "app/workbench/exports.hpp"
#include "app/workbench/player.hpp"

namespace tumble {

struct Notice {
    std::string text;
    bool is_error = false;
    Changes remedy{}; ///< An edit that would mend it.
    double age = 0;   ///< s
};

class Workbench {
public:
    Workbench(Platform& platform, Document document, SortChoice sort);

    /// Once for each picture.
    void update(double wall_seconds, Worker::Clock::time_point deadline);

    [[nodiscard]] const Platform& platform() const { return *platform_; }
    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] Player& player() { return player_; }
    [[nodiscard]] bool has_unsaved_edits() const { return unsaved_ || recording_; }
    [[nodiscard]] bool needs_restart() const { return needs_restart_; }

    /// Changes the scene and, where no restart is needed, the run.
    bool edit(const Changes& changes, bool merge = false);
    /// Changes the run only, as the mouse does.
    void act(const Changes& changes);
    /// Drops a ball of spheres like the first fill's, as large as the tool.
    void drop_ball(glm::dvec3 centre);
    /// Adds or removes an entry of a list, and starts again. A refusal changes nothing.
    bool restructure(const std::function<void(Scene&)>& change);
    void add_wall(const fs::path& mesh);
    void undo();
    void redo();
    void restart();
    void set_particle_count(int64_t total);

    // These three discard unsaved edits.
    void resume(Checkpoint checkpoint, const Changes& changes = {});
    /// A scene, a checkpoint or a file of particles.
    void open_file(const fs::path& file);
    void open_built_in(const std::string& name);
    bool save_as(const fs::path& file);

    /// The file changed on disk, but reloading would lose unsaved edits.
    [[nodiscard]] bool reload_waits() const { return reload_waits_; }
    void reload();
    void ignore_reload() { reload_waits_ = false; }

    /// Recording restarts the run. When it stops, all that was done is in the scene, as events.
    [[nodiscard]] bool recording() const { return recording_; }
    void start_recording();
    void stop_recording();

    /// Turns the run so far into a regression test, in the background.
    void save_as_test(const fs::path& folder);
    [[nodiscard]] bool making_test() const { return test_maker_.busy(); }

    void save_timings(const fs::path& file);

    /// Writes the state shown and, if the plan has a series or an interval, later ones as they are
    /// played, until that is stopped or the run starts again.
    void write(const OutputPlan& plan);
    [[nodiscard]] bool writing_series() const { return exports_.has_series(); }
    void stop_series();

    /// Runs the action, and turns what it throws into the notice.
    bool attempt(const std::function<void()>& action);
    void tell(std::string text) { notice = Notice{std::move(text)}; }

    std::optional<Notice> notice;

private:
    struct NewTest {
        fs::path folder;
        Scene scene;
        SceneSource source;
        TestPlan plan;
        Observation observed;
    };

    void check_not_recording() const;
    void start_from(const Scene& scene);
    void send_to_run(const Changes& changes);
    void adopt(Document document, std::optional<SavedRun> saved = {});
    void document_changed();
    void travel(Changes (Document::*move)());
    Scene script_so_far();

    Platform* platform_;
    Document document_;
    Player player_;
    Exports exports_;
    fs::path resumed_; ///< The checkpoint that this run came from, if any.
    Scene started_from_;
    bool unsaved_ = false;
    bool needs_restart_ = false;
    bool recording_ = false;
    bool reload_waits_ = false;
    double since_disk_check_ = 0;
    NewTest new_test_; ///< The test maker's, while it is busy.
    Worker test_maker_;
};

} // namespace tumble
