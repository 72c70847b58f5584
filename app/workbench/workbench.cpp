#include "app/workbench/workbench.hpp"

#include "app/io/scene_assets.hpp"
#include "app/io/scene_text.hpp"
#include "app/regression/calibration.hpp"
#include "app/workbench/counts.hpp"
#include "app/workbench/entries.hpp"
#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

constexpr double notice_seconds = 5;
constexpr double disk_check_seconds = 0.25;

/// The changes that need a restart, or those that do not.
Changes those_that(bool need_restart, Changes changes, const Scene& scene) {
    Scene copy = without_events(scene);
    const std::vector<Parameter> table = parameters(copy);
    std::erase_if(changes, [&](const auto& change) {
        return (find_parameter(table, change.first).spec.effect == Effect::restart) != need_restart;
    });
    return changes;
}

bool same_events(const Scene& a, const Scene& b) {
    return std::ranges::equal(a.events, b.events, [](const Event& x, const Event& y) {
        return x.time == y.time && x.key == y.key && x.value == y.value;
    });
}

/// Whether a run of `from` can be turned into one of `to` only by starting again.
bool differs_at_the_start(const Scene& from, const Scene& to) {
    return list_sizes(from) != list_sizes(to) ||
           !those_that(true, differences(from, to), to).empty();
}

} // namespace

Workbench::Workbench(Platform& platform, Document document, SortChoice sort)
    : platform_(&platform), document_(std::move(document)),
      player_(platform, document_.scene(), sort), started_from_(document_.scene()) {
    player_.on_frame = [this](Simulation& simulation) { exports_.at_frame(simulation); };
}

bool Workbench::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const Rewound& rewound) {
        notice = {rewound.what(), true, {{"simulation.time_step", rewound.time_step}}};
    } catch (const std::bad_alloc&) {
        notice = {"Out of memory.", true};
    } catch (const std::exception& error) {
        notice = {error.what(), true};
    }
    return false;
}

void Workbench::update(double wall_seconds, Worker::Clock::time_point deadline) {
    if (notice && !notice->is_error) {
        notice->age += wall_seconds;
        if (notice->age > notice_seconds) {
            notice.reset();
        }
    }
    since_disk_check_ += wall_seconds;
    if (since_disk_check_ >= disk_check_seconds) {
        since_disk_check_ = 0;
        if (document_.changed_on_disk()) {
            reload_waits_ = has_unsaved_edits();
            if (!reload_waits_) {
                reload();
            }
        }
    }
    attempt([&] {
        if (test_maker_.busy() && test_maker_.collect(Worker::Clock::now())) {
            const NewTest test = std::exchange(new_test_, {});
            attempt([&] { player_.wait(); }); // An unstable frame must not cost the finished test.
            const fs::path file = test.folder / test_file::scene;
            write_file(
                file, scene_text(relocated(test.scene, test.source, file, true), test.source.text));
            write_goldens(*platform_, test.folder, test.plan, test.observed);
            write_plan(test.folder, test.plan);
            tell(std::format("Saved the test. Run it with: tumble check {}", test.folder.string()));
        }
        if (const std::optional<fs::path> file = exports_.finished()) {
            tell("Saved " + file->string());
        }
        player_.update(wall_seconds, deadline);
    });
}

void Workbench::document_changed() {
    unsaved_ = document_.has_unsaved_edits();
    needs_restart_ = differs_at_the_start(started_from_, document_.scene());
}

void Workbench::check_not_recording() const {
    if (recording_) {
        throw InputError(
            "That needs a restart, which a recording cannot hold. Stop recording first.");
    }
}

void Workbench::start_from(const Scene& scene) {
    stop_series();
    player_.restart(scene);
    resumed_.clear();
    started_from_ = scene;
    notice.reset();
}

void Workbench::send_to_run(const Changes& changes) {
    player_.set(those_that(false, changes, document_.scene()));
}

bool Workbench::edit(const Changes& changes, bool merge) {
    return attempt([&] {
        if (!those_that(true, changes, document_.scene()).empty()) {
            check_not_recording();
        }
        send_to_run(changes);
        document_.edit(changes, merge);
        document_changed();
    });
}

void Workbench::act(const Changes& changes) {
    attempt([&] { player_.set(changes); });
}

void Workbench::drop_ball(glm::dvec3 centre) {
    const Scene& scene = player_.scene();
    Fill fill = default_scene(1, 1).fills[0];
    fill.material = scene.fills.empty() ? "" : scene.fills[0].material;
    // Exactly the radius of those there, so that they stay one kind.
    fill.radius = std::max<double>(player_.facts().radii.x, 1e-6);
    const double radius = std::max(scene.tool.radius, 2 * *fill.radius);
    fill.sphere_centre = kept_inside(scene.domain, centre, radius);
    fill.sphere_radius = radius;
    player_.drop(fill);
}

bool Workbench::restructure(const std::function<void(Scene&)>& change) {
    return attempt([&] {
        check_not_recording();
        Scene scene = document_.scene();
        change(scene);
        attach_files(scene, document_.source());
        start_from(scene);
        document_.restructure(std::move(scene));
        document_changed();
    });
}

void Workbench::add_wall(const fs::path& mesh) {
    std::string outcome;
    if (restructure([&](Scene& scene) { outcome = add_mesh_wall(scene, mesh); })) {
        tell(outcome);
    }
}

void Workbench::travel(Changes (Document::*move)()) {
    attempt([&] { send_to_run((document_.*move)()); });
    if (list_sizes(started_from_) != list_sizes(document_.scene())) {
        restart();
    }
    document_changed();
}

void Workbench::undo() { travel(&Document::undo); }
void Workbench::redo() { travel(&Document::redo); }

void Workbench::restart() {
    attempt([&] {
        document_.refresh_files();
        start_from(document_.scene());
        needs_restart_ = false;
    });
}

void Workbench::set_particle_count(int64_t total) {
    if (edit(scaled_counts(document_.scene(), total))) {
        restart();
        if (needs_restart_) {
            undo(); // It was refused, and the notice says why.
        }
    }
}

void Workbench::adopt(Document document, std::optional<SavedRun> saved) {
    stop_series();
    if (saved) {
        player_.resume(*std::move(saved));
        resumed_ = document.source().label;
    } else {
        player_.restart(document.scene());
        resumed_.clear();
    }
    document_ = std::move(document);
    started_from_ = document_.scene();
    recording_ = reload_waits_ = false;
    notice.reset();
    document_changed();
}

void Workbench::open_file(const fs::path& file) {
    attempt([&] {
        if (is_checkpoint(file) || extension_of(file) == ".checkpoint") {
            resume(read_checkpoint(file));
        } else if (extension_of(file) == ".toml") {
            adopt({read_scene(file), {}});
        } else {
            adopt({scene_around(file), {}});
            player_.playback.set_paused(true);
        }
    });
}

void Workbench::resume(Checkpoint checkpoint, const Changes& changes) {
    attempt([&] {
        adopt({std::move(checkpoint.source), {}}, std::move(checkpoint.run));
        player_.set(changes);
        player_.playback.set_paused(true);
        tell(std::format("Paused where the checkpoint was saved, at t = {:.4g} s.",
                         player_.facts().time));
    });
}

void Workbench::write(const OutputPlan& plan) {
    attempt([&] {
        const std::vector<fs::path> inputs = inputs_of(document_.scene(), document_.source());
        prepare_outputs(plan, player_.scene(), inputs, resumed_);
        exports_.start(plan, inputs, !resumed_.empty(),
                       plan.checkpoint.empty() ? player_.finish_frame() : player_.settle());
    });
}

void Workbench::stop_series() {
    if (exports_.has_series()) {
        attempt([&] { player_.finish_frame(); }); // If it is unstable, the last good one ends them.
        attempt([&] { exports_.stop_series(player_.finish_frame()); });
    }
}

void Workbench::open_built_in(const std::string& name) {
    attempt([&] {
        const SceneSource source = built_in_scene(name);
        adopt({source, counts_to_suit(*platform_, load_scene(source))});
    });
}

bool Workbench::save_as(const fs::path& file) {
    stop_recording();
    return attempt([&] {
        document_.save_as(file);
        reload_waits_ = false;
        document_changed();
        tell("Saved " + file.string());
    });
}

void Workbench::reload() {
    reload_waits_ = false;
    attempt([&] {
        Document fresh = document_.reloaded();
        if (recording_ || differs_at_the_start(started_from_, fresh.scene()) ||
            !same_events(started_from_, fresh.scene())) {
            adopt(std::move(fresh));
        } else {
            // The user's view stays where it is unless the file moved the camera.
            Scene known = document_.scene();
            known.camera = document_.baseline().camera;
            send_to_run(differences(known, fresh.scene()));
            document_ = std::move(fresh);
            document_changed();
        }
        tell("Reloaded " + document_.source().label);
    });
}

Scene Workbench::script_so_far() {
    Simulation& simulation = player_.settle();
    Scene script = simulation.script();
    script.simulation.duration = simulation.time();
    return script;
}

void Workbench::start_recording() {
    restart();
    recording_ = !needs_restart_;
    player_.playback.set_paused(false);
}

void Workbench::stop_recording() {
    if (!recording_) {
        return;
    }
    attempt([&] {
        document_.replace(script_so_far());
        recording_ = false;
        started_from_ = document_.scene();
        player_.playback.set_paused(true);
        document_changed();
        tell(std::format("Recorded {} events over {:.3g} s. Reset replays them; save to keep them.",
                         document_.scene().events.size(), document_.scene().simulation.duration));
    });
}

void Workbench::save_as_test(const fs::path& folder) {
    attempt([&] {
        if (making_test()) {
            throw InputError("The last test is still being made.");
        }
        if (fs::exists(folder) && !fs::is_empty(folder)) {
            throw InputError(
                std::format("{} is not empty; a test needs a new folder.", folder.string()));
        }
        prepare_folder(folder);
        new_test_ = {folder, script_so_far(), document_.source(), {}, {}};
        player_.playback.set_paused(true);
        const PlatformRequest request{{.backend = platform_->device->backend()}, {}};
        test_maker_.start(
            [this, request, frames = player_.facts().frame](const std::stop_token& stop) {
                Platform own = open_platform(request, nullptr);
                new_test_.plan = calibrate(*own.device, new_test_.scene, frames, stop);
                new_test_.observed = observe(own, new_test_.scene, new_test_.plan, {}, stop);
            });
    });
}

void Workbench::save_timings(const fs::path& file) {
    attempt([&] {
        std::string text = "stage,sample,microseconds\n";
        for (const Stage stage : stages) {
            const Series& series = player_.loop().timings()[stage];
            for (size_t i = 0; i < series.size(); ++i) {
                text += std::format("{},{},{}\n", name_of(stage), i, series[i]);
            }
        }
        prepare_outputs({}, player_.scene(), inputs_of(document_.scene(), document_.source()),
                        resumed_, {file});
        write_file(file, text);
        tell("Saved " + file.string());
    });
}

} // namespace tumble
