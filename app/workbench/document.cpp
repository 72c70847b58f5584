#include "app/workbench/document.hpp"

#include "app/io/scene_text.hpp"
#include "sim/errors.hpp"

#include <format>
#include <map>

namespace tumble {
namespace {

bool is_camera(const std::pair<std::string, Value>& change) {
    return change.first.starts_with("camera.");
}

fs::file_time_type write_time(const fs::path& file) {
    std::error_code ignored;
    return fs::last_write_time(file, ignored);
}

std::string for_shell(const std::string& word) {
    if (std::ranges::all_of(word, [](unsigned char it) {
            return std::isalnum(it) != 0 ||
                   std::string_view("._=+-,").find(static_cast<char>(it)) != std::string_view::npos;
        })) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + '\'';
}

Scene baseline_of(const SceneSource& source, const Scene& with_settings) {
    try {
        return load_scene(source);
    } catch (const InputError&) {
        return with_settings; // The file is complete only with its --set options.
    }
}

} // namespace

std::map<std::string, Value> values_of(const Scene& scene) {
    Scene copy = without_events(scene);
    std::map<std::string, Value> values;
    for (const Parameter& parameter : parameters(copy)) {
        values.emplace(parameter.key, parameter.get());
    }
    return values;
}

Simulation::Changes differences(const Scene& from, const Scene& to) {
    Simulation::Changes changes;
    const std::map<std::string, Value> old = values_of(from);
    for (const auto& [key, value] : values_of(to)) {
        if (!old.contains(key) || old.at(key) != value) {
            changes.emplace_back(key, value);
        }
    }
    return changes;
}

Document::Document(SceneSource source, std::vector<std::string> settings)
    : source_(std::move(source)), settings_(std::move(settings)),
      scene_(load_scene(source_, settings_)),
      baseline_(settings_.empty() ? scene_ : baseline_of(source_, scene_)), opened_(scene_),
      written_(write_time(source_.file)) {}

/// Returns the values that were there.
Simulation::Changes Document::exchange(const Simulation::Changes& changes) {
    const std::vector<Parameter> table = parameters(scene_);
    Simulation::Changes earlier;
    for (const auto& [key, value] : changes) {
        const Parameter& parameter = find_parameter(table, key);
        static_cast<void>(parameter.checked(value));
        earlier.emplace_back(parameter.key, parameter.get());
    }
    for (const auto& [key, value] : changes) {
        find_parameter(table, key).set(value);
    }
    return earlier;
}

void Document::edit(const Simulation::Changes& changes, bool merge) {
    Simulation::Changes earlier = exchange(changes);
    if (std::ranges::all_of(changes, is_camera)) {
        return;
    }
    const auto key = [](const auto& change) { return change.first; };
    if (!merge || undo_.empty() || !std::ranges::equal(undo_.back(), earlier, {}, key, key)) {
        undo_.push_back(std::move(earlier));
    }
    redo_.clear();
}

Simulation::Changes Document::travel(std::vector<Simulation::Changes>& from,
                                     std::vector<Simulation::Changes>& to) {
    if (from.empty()) {
        return {};
    }
    Simulation::Changes changes = std::move(from.back());
    from.pop_back();
    to.push_back(exchange(changes));
    return changes;
}

void Document::replace(Scene scene) {
    scene_ = std::move(scene);
    opened_.reset();
    undo_.clear();
    redo_.clear();
}

bool Document::has_unsaved_edits() const {
    return !opened_ || ((can_undo() || can_redo()) &&
                        !std::ranges::all_of(differences(*opened_, scene_), is_camera));
}

std::string Document::changes_as_options() const {
    std::string options;
    for (const auto& [key, value] : differences(baseline_, scene_)) {
        options += std::format("{}--set {}", options.empty() ? "" : " ",
                               for_shell(key + '=' + to_text(value)));
    }
    return options;
}

void Document::save_as(const fs::path& file) {
    SceneSource saved{file.string(), scene_text(scene_, source_.text), file};
    plan_scene(scene_);
    load_scene(saved);
    prepare_output(file);
    write_file(file, saved.text);
    source_ = std::move(saved);
    settings_.clear();
    baseline_ = scene_;
    opened_ = scene_;
    written_ = write_time(file);
}

bool Document::changed_on_disk() {
    if (source_.file.empty()) {
        return false;
    }
    // Editors may remove a file for a moment while they save it.
    const fs::file_time_type now = write_time(source_.file);
    return now != fs::file_time_type::min() && std::exchange(written_, now) != now;
}

Document Document::reloaded() const { return {read_scene(source_.file), settings_}; }

} // namespace tumble
