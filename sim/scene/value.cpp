#include "sim/scene/value.hpp"

#include <format>

namespace tumble {
namespace {

std::string text_of(Automatic /*value*/) { return "\"auto\""; }
std::string text_of(bool value) { return value ? "true" : "false"; }
std::string text_of(int64_t value) { return std::to_string(value); }
std::string text_of(double value) { return number_text(value); }

std::string text_of(const glm::dvec3& value) {
    return std::format("[{}, {}, {}]", number_text(value.x), number_text(value.y),
                       number_text(value.z));
}

std::string text_of(const std::string& value) {
    std::string text = "\"";
    for (const char letter : value) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20 || code == 0x7f) {
            text += std::format("\\u{:04x}", code);
            continue;
        }
        if (letter == '"' || letter == '\\') {
            text += '\\';
        }
        text += letter;
    }
    return text + '"';
}

/// Words come in pairs: the low and high face of each axis.
std::string text_of(const Words& words) {
    std::string text = "[";
    for (size_t i = 0; i + 1 < words.size(); i += 2) {
        text += i == 0 ? "" : ", ";
        text += words[i] == words[i + 1]
                    ? text_of(words[i])
                    : std::format("[{}, {}]", text_of(words[i]), text_of(words[i + 1]));
    }
    return text + ']';
}

std::string text_of(const Numbers& numbers) {
    std::string text = "[";
    for (size_t i = 0; i < numbers.values.size(); ++i) {
        const bool opens = numbers.width != 0 && i % numbers.width == 0;
        const bool closes = numbers.width != 0 && (i + 1) % numbers.width == 0;
        text += std::format("{}{}{}{}", i == 0 ? "" : ", ", opens ? "[" : "",
                            number_text(numbers.values[i]), closes ? "]" : "");
    }
    return text + ']';
}

} // namespace

std::string number_text(double number) { return std::format("{}", number); }

std::string to_text(const Value& value) {
    return std::visit([](const auto& held) { return text_of(held); }, value);
}

} // namespace tumble
