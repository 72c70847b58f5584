#include "app/io/scene_file.hpp"

#include "app/formats/formats.hpp"
#include "app/io/scene_assets.hpp"
#include "app/io/toml_values.hpp"
#include "sim/errors.hpp"
#include "sim/scene/plan.hpp"

#include <format>
#include <map>

namespace tumble {

std::map<std::string_view, std::string_view> embedded_scenes();

namespace {

constexpr size_t max_events = 1'000'000;
constexpr size_t max_scene_bytes = size_t{64} << 20U;

class SceneReader {
public:
    explicit SceneReader(const SceneSource& source)
        : source_(&source), label_(source.label), root_(parse_toml(source.text, source.label)) {}

    Scene read(std::span<const std::string> settings) {
        try {
            check_format();
            scene_ = default_scene([&](std::string_view name, size_t limit) {
                return list_size(lists_.emplace_back(name), limit);
            });
            table_ = parameters(scene_);
            list_size("event", max_events);
            read_values(root_, "");
            table_ = parameters(scene_); // For the names that entries have by now.
            read_events();
            for (const std::string& setting : settings) {
                apply(setting);
            }
            attach_files(scene_, *source_);
            scene_.imported_speed = plan_scene(scene_).imported_speed;
            return scene_;
        } catch (const ParameterError& error) {
            throw InputError(std::format("{}: {}", origin_of(error.key()), error.what()));
        } catch (const EventError& error) {
            throw InputError(
                std::format("{}:{}: {}", label_, event_lines_.at(error.event()), error.what()));
        }
    }

private:
    void remember(const std::string& key, const toml::node& node) {
        origins_[key] = std::format("{}:{}", label_, node.source().begin.line);
    }

    /// Where the key was set or, failing that, the table that lacks it.
    [[nodiscard]] std::string origin_of(std::string key) const {
        while (!origins_.contains(key) && key.find('.') != std::string::npos) {
            key.resize(key.rfind('.'));
        }
        return origins_.contains(key) ? origins_.at(key) : label_;
    }

    void check_format() {
        if (const toml::node* format = root_.get("format")) {
            remember("format", *format);
            if (format->value<int64_t>() != scene_format) {
                throw ParameterError("format",
                                     std::format("this version of Tumble reads format {}; "
                                                 "the file may be from a newer one",
                                                 scene_format));
            }
            root_.erase("format");
        }
    }

    size_t list_size(const std::string& name, size_t limit) {
        const toml::node* node = root_.get(name);
        if (node == nullptr) {
            return 0;
        }
        remember(name, *node);
        if (!node->is_array_of_tables()) {
            throw ParameterError(name, std::format("is a list; write each entry as [[{}]]", name));
        }
        if (node->as_array()->size() > limit) {
            throw ParameterError(name, std::format("the limit is {} entries", limit));
        }
        return node->as_array()->size();
    }

    void read_values(const toml::table& table, const std::string& prefix) {
        visit_leaves(table, prefix, [&](const std::string& key, const toml::node& node) {
            remember(key, node);
            if (std::ranges::count(lists_, key) > 0) {
                size_t position = 0;
                for (const toml::node& entry : *node.as_array()) {
                    const std::string entry_key = std::format("{}.{}", key, position++);
                    remember(entry_key, entry);
                    read_values(*entry.as_table(), entry_key + '.');
                }
            } else if (key != "event" && node.is_array_of_tables()) {
                std::string names;
                for (const std::string& list : lists_) {
                    names += std::format("[[{}]], ", list);
                }
                throw ParameterError(
                    key, std::format("no such list; the lists are {}and [[event]]", names));
            } else if (key != "event") {
                const Parameter& parameter = find_parameter(table_, key);
                parameter.store(value_for(parameter, node));
            }
        });
    }

    void read_events() {
        std::multimap<double, std::pair<Event, uint32_t>> by_time;
        const toml::array* list = root_["event"].as_array();
        for (size_t i = 0; list != nullptr && i < list->size(); ++i) {
            const toml::table& entry = *(*list)[i].as_table();
            remember("event", entry);
            const double time = entry["time"].value_or(-1.0);
            const toml::table* changes = entry["set"].as_table();
            if (!(time >= 0 && time <= 1e9) || changes == nullptr || entry.size() != 2) {
                throw ParameterError("event", "expected just `time`, in seconds from 0, and `set`, "
                                              "as in set.spheres.drag = 1");
            }
            visit_leaves(*changes, "", [&](const std::string& key, const toml::node& node) {
                const uint32_t line = node.source().begin.line;
                try {
                    const Parameter& parameter = find_live_parameter(table_, key);
                    by_time.insert(
                        {time, {{time, parameter.key, value_for(parameter, node)}, line}});
                } catch (const ParameterError& error) {
                    throw InputError(std::format("{}:{}: {}", label_, line, error.what()));
                }
            });
        }
        for (auto& [time, entry] : by_time) {
            scene_.events.push_back(std::move(entry.first));
            event_lines_.push_back(entry.second);
        }
    }

    void apply(const std::string& setting) {
        const auto [key, typed] = split_setting(setting);
        origins_[key] = "--set " + setting;
        table_ = parameters(scene_); // An earlier setting may have changed a name.
        const Parameter& parameter = find_parameter(table_, key);
        origins_[parameter.key] = origins_[key];
        parameter.store(value_for(parameter, typed));
    }

    const SceneSource* source_;
    std::string label_;
    toml::table root_;
    std::vector<std::string> lists_;
    Scene scene_;
    std::vector<Parameter> table_;
    std::map<std::string, std::string> origins_;
    std::vector<uint32_t> event_lines_;
};

} // namespace

std::vector<SceneSource> built_in_scenes() {
    std::vector<SceneSource> scenes;
    for (const auto& [file, text] : embedded_scenes()) {
        if (file.ends_with(".toml")) {
            scenes.push_back({fs::path(file).stem().string(), std::string(text), {}});
        }
    }
    return scenes;
}

SceneSource read_scene(const fs::path& file) {
    SceneSource source{file.string(), read_file(file, max_scene_bytes), file};
    // What a failed save leaves behind. It would otherwise run as a scene with nothing in it.
    if (source.text.empty()) {
        throw InputError(source.label + ": the file is empty");
    }
    return source;
}

SceneSource find_scene(const std::string& name) {
    std::error_code ignored;
    const fs::file_status status = fs::status(name, ignored);
    if (fs::exists(status) && !fs::is_directory(status)) {
        return read_scene(name);
    }
    return built_in_scene(name);
}

SceneSource built_in_scene(const std::string& name) {
    std::string names;
    for (SceneSource& scene : built_in_scenes()) {
        if (scene.label == name) {
            for (const auto& [file, bytes] : embedded_scenes()) {
                if (const FileSource named{.path = std::string(file)};
                    scene.text.find(to_text(named.path)) != std::string::npos) {
                    scene.stored[asset_key(named)] =
                        std::make_shared<Asset>(read_asset({file, 0, bytes}));
                }
            }
            return std::move(scene);
        }
        names += (names.empty() ? "" : ", ") + scene.label;
    }
    throw InputError(
        std::format("{}: no such scene file, and the built-in scenes are {}", name, names));
}

Scene load_scene(const SceneSource& source, std::span<const std::string> settings) {
    return SceneReader(source).read(settings);
}

} // namespace tumble
