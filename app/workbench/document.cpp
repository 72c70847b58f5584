#include "app/workbench/document.hpp"

#include "app/io/scene_assets.hpp"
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

Document::Document(SceneSource source, std::vector<std::string> settings)
    : source_(std::move(source)), settings_(std::move(settings)),
      scene_(load_scene(source_, settings_)),
      baseline_(settings_.empty() ? scene_ : baseline_of(source_, scene_)), opened_(scene_),
      written_(write_time(source_.file)) {}

/// Returns the values that were there.
Changes Document::exchange(const Changes& changes) {
    const std::vector<Parameter> table = parameters(scene_);
    Changes earlier;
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

void Document::edit(const Changes& changes, bool merge) {
    Changes earlier = exchange(changes);
    if (std::ranges::all_of(changes, is_camera)) {
        return;
    }
    const auto key = [](const auto& change) { return change.first; };
    const Changes* last = undo_.empty() ? nullptr : std::get_if<Changes>(&undo_.back());
    if (!merge || last == nullptr || !std::ranges::equal(*last, earlier, {}, key, key)) {
        undo_.emplace_back(std::move(earlier));
    }
    redo_.clear();
}

void Document::restructure(Scene scene) {
    undo_.emplace_back(std::exchange(scene_, std::move(scene)));
    redo_.clear();
}

Changes Document::travel(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty()) {
        return {};
    }
    Step step = std::move(from.back());
    from.pop_back();
    if (Scene* whole = std::get_if<Scene>(&step)) {
        whole->camera = scene_.camera;
        to.emplace_back(std::exchange(scene_, std::move(*whole)));
        return {};
    }
    to.emplace_back(exchange(std::get<Changes>(step)));
    return std::get<Changes>(step);
}

void Document::refresh_files() { attach_files(scene_, source_); }

void Document::replace(Scene scene) {
    scene_ = std::move(scene);
    opened_.reset();
    undo_.clear();
    redo_.clear();
}

bool Document::has_unsaved_edits() const {
    return !opened_ || list_sizes(*opened_) != list_sizes(scene_) ||
           ((can_undo() || can_redo()) &&
            !std::ranges::all_of(differences(*opened_, scene_), is_camera));
}

std::string Document::changes_as_options() const {
    if (list_sizes(baseline_) != list_sizes(scene_)) {
        throw InputError("--set cannot add or remove an entry; save the scene instead.");
    }
    std::string options;
    for (const auto& [key, value] : differences(baseline_, scene_)) {
        options += std::format("{}--set {}", options.empty() ? "" : " ",
                               for_shell(key + '=' + to_text(value)));
    }
    return options;
}

void Document::save_as(const fs::path& file) {
    refresh_files();
    plan_scene(scene_);
    for (const fs::path& input : inputs_of(scene_, source_)) {
        if (same_file(input, file) && input != source_.file && extension_of(input) != ".toml") {
            throw InputError(std::format("{} is one of the scene's own files", file.string()));
        }
    }
    prepare_output(file);
    const Scene moved = relocated(scene_, source_, file, false);
    SceneSource saved{file.string(), scene_text(moved, source_.text), file};
    load_scene(saved);
    write_file(file, saved.text);
    scene_ = moved;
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
