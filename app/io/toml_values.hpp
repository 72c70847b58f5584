// The bridge from TOML nodes to parameter values.
#pragma once

#include "sim/scene/parameter.hpp"

// The library's assertions fire on some malformed input, where an exception is wanted.
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>

namespace tumble {

/// Throws `InputError` with the label, line and cause.
toml::table parse_toml(std::string_view text, const std::string& label);

/// Calls `visit(dotted_key, node)` for everything in the table and its tables that is not a table.
template <class Visit>
void visit_leaves(const toml::table& table, const std::string& prefix, const Visit& visit) {
    constexpr int most_dots = 4; // No key has more.
    for (const auto& [name, node] : table) {
        const std::string key = prefix + std::string(name.str());
        if (node.is_table() && std::ranges::count(key, '.') < most_dots) {
            visit_leaves(*node.as_table(), key + '.', visit);
        } else {
            visit(key, node);
        }
    }
}

/// The two sides of KEY=VALUE. Throws `InputError`.
std::pair<std::string, std::string> split_setting(const std::string& setting);

/// Empty if no parameter takes a value of that shape.
std::optional<Value> to_value(const toml::node& node);

/// The text as one TOML value, if it is one.
std::optional<Value> parse_value(const std::string& text);

/// The node as the parameter's checked value. Throws `ParameterError`.
Value value_for(const Parameter& parameter, const toml::node& node);

/// The same from what follows `=` in `--set`, where quotes and brackets may be left out.
Value value_for(const Parameter& parameter, const std::string& typed);

} // namespace tumble
