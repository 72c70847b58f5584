#include "app/io/scene_text.hpp"

#include "app/formats/text_rows.hpp"
#include "app/io/scene_file.hpp"
#include "app/io/toml_values.hpp"

#include <format>
#include <map>
#include <sstream>

namespace tumble {
namespace {

/// A file's comments, each under the key or table that it is beside or just above.
class Comments {
public:
    explicit Comments(std::string_view text) {
        text = without_mark(text);
        index(parse_toml(text, "the scene"), "");
        std::istringstream lines{std::string(text)};
        uint32_t number = 0;
        for (std::string line; std::getline(lines, line);) {
            const size_t hash = comment_start(line);
            const auto owner = keys_.lower_bound(++number);
            if (hash != std::string::npos) {
                line.erase(line.find_last_not_of('\r') + 1);
                by_key_[owner == keys_.end() ? "" : owner->second] += line.substr(hash) + '\n';
            }
        }
    }

    std::string take(const std::string& key) {
        auto found = by_key_.extract(key);
        return found ? std::move(found.mapped()) : "";
    }

    /// Those whose key was not written.
    [[nodiscard]] std::string rest() const {
        std::string text;
        for (const auto& [key, comment] : by_key_) {
            text += '\n' + comment;
        }
        return text;
    }

private:
    static size_t comment_start(const std::string& line) {
        char quote = 0;
        for (size_t i = 0; i < line.size(); ++i) {
            if (quote == 0 && line[i] == '#') {
                return i;
            }
            if (quote == '"' && line[i] == '\\') {
                ++i;
            } else if (line[i] == quote) {
                quote = 0;
            } else if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
                quote = line[i];
            }
        }
        return std::string::npos;
    }

    void index(const toml::table& table, const std::string& prefix) {
        for (const auto& [name, node] : table) {
            const std::string key = prefix + std::string(name.str());
            if (node.is_array_of_tables()) {
                size_t position = 0;
                for (const toml::node& entry : *node.as_array()) {
                    const std::string entry_key = std::format("{}.{}", key, position++);
                    index(*entry.as_table(), entry_key + '.');
                    keys_.emplace(entry.source().begin.line, entry_key);
                }
                continue;
            }
            if (node.is_table()) {
                index(*node.as_table(), key + '.');
            }
            keys_.emplace(node.source().begin.line, key);
        }
    }

    std::map<uint32_t, std::string> keys_; ///< By line.
    std::map<std::string, std::string> by_key_;
};

std::string header_of(std::string_view group) {
    const size_t dot = group.find('.');
    return dot == std::string_view::npos ? std::format("[{}]\n", group)
                                         : std::format("[[{}]]\n", group.substr(0, dot));
}

/// Neighbouring events with one time share an entry, unless they set the same key.
std::string events_text(const std::vector<Event>& events, Comments& comments) {
    std::string text;
    std::vector<std::string_view> keys;
    double time = -1;
    size_t entries = 0;
    for (const Event& event : events) {
        if (event.time != time || std::ranges::count(keys, event.key) > 0) {
            time = event.time;
            keys.clear();
            text +=
                std::format("\n{}[[event]]\ntime = {}\n",
                            comments.take(std::format("event.{}", entries++)), number_text(time));
        }
        keys.push_back(event.key);
        text += std::format("set.{} = {}\n", event.key, to_text(event.value));
    }
    return text;
}

} // namespace

std::string scene_text(Scene scene, std::string_view earlier) {
    Comments comments(earlier);
    std::string text = std::format("{}format = {}\n", comments.take("format"), scene_format);
    std::string group;
    for (const Parameter& parameter : parameters(scene)) {
        if (parameter.group() != group) {
            group = parameter.group();
            text += '\n' + comments.take(group) + header_of(group);
        }
        text += comments.take(parameter.key);
        if (const Value value = parameter.get();
            value != Value{Automatic{}} && value != Value{""} &&
            (parameter.relevant || value != parameter.spec.initial)) {
            text += std::format("{} = {}\n", parameter.spec.name, to_text(value));
        }
    }
    text += events_text(scene.events, comments);
    return text + comments.rest();
}

} // namespace tumble
