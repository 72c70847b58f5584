#include "app/io/toml_values.hpp"

#include "sim/errors.hpp"

#include <charconv>
#include <format>
#include <sstream>

namespace tumble {
namespace {

/// The library limits how deep arrays nest, but not dotted keys, and a long one overflows its
/// stack.
toml::table parse_shallow(std::string_view text) {
    constexpr int max_dots = 64;
    toml::source_position at{1, 1};
    int dots = 0;
    char closer = 0; // What ends the string or comment that we are in.
    bool escaped = false;
    for (const char letter : text) {
        if (letter == '\n') {
            ++at.line;
            dots = 0;
            closer = 0;
        } else if (closer != 0) {
            closer = letter == closer && !escaped ? '\0' : closer;
        } else if (letter == '"' || letter == '\'' || letter == '#') {
            closer = letter == '#' ? '\n' : letter;
        } else if (letter == ',') {
            dots = 0;
        } else if (letter == '.' && ++dots > max_dots) {
            throw toml::parse_error("a key may nest 64 deep at most", at);
        }
        escaped = closer == '"' && letter == '\\' && !escaped;
    }
    return toml::parse(text);
}

/// Whether the array holds numbers alone. If so, they are appended.
bool take_numbers(const toml::array& array, std::vector<double>& values) {
    if (!std::all_of(array.begin(), array.end(), [](auto& it) { return it.is_number(); })) {
        return false;
    }
    for (const toml::node& node : array) {
        values.push_back(node.value_or(NAN + 0.0));
    }
    return true;
}

std::optional<Value> array_value(const toml::array& array) {
    Numbers numbers;
    if (std::vector<double>& it = numbers.values; take_numbers(array, it)) {
        return it.size() == 3 ? Value(glm::dvec3(it[0], it[1], it[2])) : numbers;
    }
    numbers.width = array[0].is_array() ? array[0].as_array()->size() : 0;
    if (std::all_of(array.begin(), array.end(), [&](const toml::node& row) {
            return row.is_array() && row.as_array()->size() == numbers.width &&
                   take_numbers(*row.as_array(), numbers.values);
        })) {
        return numbers;
    }
    if (array.size() != 3) {
        return std::nullopt;
    }
    Words words;
    for (const toml::node& axis : array) {
        const toml::array* pair = axis.as_array();
        if (axis.is_string()) {
            words.insert(words.end(), 2, axis.value_or(std::string()));
        } else if (pair != nullptr && pair->size() == 2 && pair->is_homogeneous<std::string>()) {
            words.push_back((*pair)[0].value_or(std::string()));
            words.push_back((*pair)[1].value_or(std::string()));
        } else {
            return std::nullopt;
        }
    }
    return words;
}

} // namespace

std::optional<Value> parse_value(const std::string& text) {
    try {
        const toml::table table = parse_shallow("value = " + text);
        return table.size() == 1 ? to_value(*table.get("value")) : std::nullopt;
    } catch (const toml::parse_error&) {
        return std::nullopt;
    }
}

toml::table parse_toml(std::string_view text, const std::string& label) {
    try {
        return parse_shallow(text);
    } catch (const toml::parse_error& error) {
        // The line's own text shows the key, which the parser's message leaves out.
        std::istringstream lines{std::string(text)};
        std::string line;
        for (uint32_t i = 0; i < error.source().begin.line; ++i) {
            std::getline(lines, line);
        }
        std::erase_if(line, [](unsigned char letter) { return letter < ' ' || letter > '~'; });
        throw InputError(std::format("{}:{}: not valid TOML (UTF-8) in `{:.60}`: {}", label,
                                     error.source().begin.line, line, error.description()));
    }
}

std::pair<std::string, std::string> split_setting(const std::string& setting) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) {
        throw InputError(std::format("--set {}: expected KEY=VALUE", setting));
    }
    const auto trimmed = [](std::string text) {
        text.erase(text.find_last_not_of(' ') + 1);
        return text.erase(0, text.find_first_not_of(' '));
    };
    return {trimmed(setting.substr(0, equals)), trimmed(setting.substr(equals + 1))};
}

std::optional<Value> to_value(const toml::node& node) {
    switch (node.type()) {
    case toml::node_type::boolean:
        return node.as_boolean()->get();
    case toml::node_type::integer:
        return node.as_integer()->get();
    case toml::node_type::floating_point:
        return node.as_floating_point()->get();
    case toml::node_type::string:
        return node.as_string()->get();
    case toml::node_type::array:
        return array_value(*node.as_array());
    default:
        return std::nullopt;
    }
}

Value value_for(const Parameter& parameter, const toml::node& node) {
    if (const std::optional<Value> value = to_value(node)) {
        return parameter.checked(*value);
    }
    throw ParameterError(parameter.key, "expected " + parameter.expectation());
}

Value value_for(const Parameter& parameter, const std::string& typed) {
    std::optional<Value> value = parse_value(typed);
    double number = 0;
    const char* const end = typed.data() + typed.size();
    if (parameter.type == Type::text && !(value && std::holds_alternative<std::string>(*value))) {
        value = typed;
    } else if (!value && (parameter.type == Type::vector || parameter.type == Type::numbers)) {
        value = parse_value('[' + typed + ']');
    } else if (!value &&
               std::from_chars(typed.data(), end, number) == std::from_chars_result{end, {}}) {
        value = number; // Such as .5, which TOML lacks.
    }
    return parameter.checked(value.value_or(typed));
}

} // namespace tumble
