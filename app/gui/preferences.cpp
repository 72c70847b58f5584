#include "app/gui/preferences.hpp"

#include "render/renderer.hpp"

#include <nlohmann/json.hpp>

namespace tumble {

fs::path preferences_file() {
    for (const auto& [variable, below] :
         {std::pair("XDG_CONFIG_HOME", ""), {"APPDATA", ""}, {"HOME", ".config"}}) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
            return fs::path(folder) / below / "tumble" / "layout.json";
        }
    }
    return {};
}

Preferences load_preferences(const fs::path& file) {
    try {
        const nlohmann::json json = nlohmann::json::parse(read_file(file, size_t{1} << 20U));
        Preferences it;
        if (json.contains("window_size")) {
            const auto [width, height] = json.at("window_size").get<std::array<int, 2>>();
            it.window_size = glm::clamp(glm::ivec2(width, height), 320, render::max_picture_side);
        }
        it.left_width = json.value("left_width", it.left_width);
        it.right_width = json.value("right_width", it.right_width);
        it.text_scale = std::clamp(json.value("text_scale", it.text_scale), 0.7F, 2.5F);
        it.show_left = json.value("show_left", it.show_left);
        it.show_right = json.value("show_right", it.show_right);
        it.quality = from_name<Quality>(json.value("quality", "auto"));
        return it;
    } catch (const std::exception&) {
        return {};
    }
}

void save_preferences(const fs::path& file, const Preferences& preferences) {
    const Preferences& it = preferences;
    nlohmann::json json{
        {"left_width", it.left_width}, {"right_width", it.right_width},
        {"text_scale", it.text_scale}, {"show_left", it.show_left},
        {"show_right", it.show_right}, {"quality", it.quality ? name_of(*it.quality) : "auto"}};
    if (it.window_size) {
        json["window_size"] = {it.window_size->x, it.window_size->y};
    }
    prepare_output(file);
    write_file(file, json.dump(2) + '\n');
}

} // namespace tumble
