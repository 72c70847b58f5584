// The value of any parameter, and how it is written.
#pragma once

#include "sim/portable.hpp"

#include <string>
#include <variant>
#include <vector>

namespace tumble {

/// The word "auto": the program works the value out.
struct Automatic {
    bool operator==(const Automatic&) const = default;
};

using Words = std::vector<std::string>;

/// A list of numbers, or of rows of them.
struct Numbers {
    std::vector<double> values;
    size_t width = 0; ///< Of a row; 0 for a plain list.
    bool operator==(const Numbers&) const = default;
};

using Value =
    std::variant<Automatic, bool, int64_t, double, glm::dvec3, std::string, Words, Numbers>;

/// The shortest text that reads back as exactly this number.
std::string number_text(double number);

/// The value as TOML, which reads back exactly.
std::string to_text(const Value& value);

} // namespace tumble
