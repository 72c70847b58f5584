#include "app/io/scene_file.hpp"

#include "app/io/toml_values.hpp"
#include "sim/errors.hpp"
#include "sim/simulation.hpp"

#include <format>
#include <map>

namespace tumble {

std::map<std::string_view, std::string_view> embedded_scenes();

namespace {

constexpr size_t max_scene_bytes = size_t{16} << 20U;

class SceneReader {
public:
    explicit SceneReader(const SceneSource& source)
        : label_(source.label), root_(parse_toml(source.text, source.label)) {}

    Scene read(std::span<const std::string> settings) {
        try {
            check_format();
            scene_ = default_scene(std::max<size_t>(list_size("material", max_materials), 1),
                                   list_size("particles", max_fills));
            table_ = parameters(scene_);
            read_table(root_, "");
            for (const std::string& setting : settings) {
                apply(setting);
            }
            plan_scene(scene_);
            return scene_;
        } catch (const ParameterError& error) {
            throw InputError(std::format("{}: {}", origin_of(error.key()), error.what()));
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
                throw ParameterError("format", std::format("this version of Tumble reads format {}; "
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

    void read_table(const toml::table& table, const std::string& prefix) {
        constexpr int deepest = 4;
        for (const auto& [name, node] : table) {
            const std::string key = prefix + std::string(name.str());
            remember(key, node);
            if ((key == "material" || key == "particles")) {
                size_t position = 0;
                for (const toml::node& entry : *node.as_array()) {
                    const std::string entry_key = std::format("{}.{}", key, position++);
                    remember(entry_key, entry);
                    read_table(*entry.as_table(), entry_key + '.');
                }
            } else if (node.is_array_of_tables()) {
                throw ParameterError(key, "no such list; the lists are [[material]] and [[particles]]");
            } else if (node.is_table() && std::ranges::count(key, '.') < deepest) {
                read_table(*node.as_table(), key + '.');
            } else {
                const Parameter& parameter = find_parameter(table_, key);
                parameter.store(value_for(parameter, node));
            }
        }
    }

    void apply(const std::string& setting) {
        const size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw InputError(std::format("--set {}: expected KEY=VALUE", setting));
        }
        const std::string key = trimmed(setting.substr(0, equals));
        origins_[key] = "--set " + setting;
        table_ = parameters(scene_); // For the names that entries have by now.
        const Parameter& parameter = find_parameter(table_, key);
        origins_[parameter.key] = origins_[key];
        parameter.store(value_for(parameter, trimmed(setting.substr(equals + 1))));
    }

    static std::string trimmed(std::string text) {
        text.erase(text.find_last_not_of(' ') + 1);
        return text.erase(0, text.find_first_not_of(' '));
    }

    std::string label_;
    toml::table root_;
    Scene scene_;
    std::vector<Parameter> table_;
    std::map<std::string, std::string> origins_;
};

} // namespace

std::vector<SceneSource> built_in_scenes() {
    std::vector<SceneSource> scenes;
    for (const auto& [file, text] : embedded_scenes()) {
        scenes.push_back({fs::path(file).stem().string(), std::string(text), {}});
    }
    return scenes;
}

SceneSource find_scene(const std::string& name) {
    std::error_code ignored;
    const fs::file_status status = fs::status(name, ignored);
    if (fs::exists(status) && !fs::is_directory(status)) {
        return {name, read_file(name, max_scene_bytes), name};
    }
    std::string names;
    for (SceneSource& scene : built_in_scenes()) {
        if (scene.label == name) {
            return std::move(scene);
        }
        names += (names.empty() ? "" : ", ") + scene.label;
    }
    throw InputError(std::format("{}: no such scene file, and the built-in scenes are {}", name, names));
}

Scene load_scene(const SceneSource& source, std::span<const std::string> settings) {
    return SceneReader(source).read(settings);
}

} // namespace tumble
