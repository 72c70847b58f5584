// Makes users' text safe inside HTML and XML.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace tumble {

/// For element text and quoted attributes. What XML cannot hold at all is replaced.
inline std::string escaped(const std::string& text) {
    using nlohmann::json;
    const std::string utf8 =
        json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
    std::string safe;
    for (const char letter : utf8) {
        if (letter == '<' || letter == '>' || letter == '&' || letter == '"' || letter == '\'') {
            safe += "&#" + std::to_string(letter) + ';';
        } else {
            safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return safe;
}

} // namespace tumble
