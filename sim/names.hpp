// The words that users type for the values of an enumeration.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

namespace tumble {

// An enumeration takes part by declaring `names_of(Enum)` beside itself: its names in value order.
template <class Enum>
concept Named = requires(Enum value) { names_of(value); };

template <Named Enum> constexpr std::string_view name_of(Enum value) {
    return names_of(value)[static_cast<std::size_t>(value)];
}

template <Named Enum> constexpr std::optional<Enum> from_name(std::string_view name) {
    const auto names = names_of(Enum{});
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        return std::nullopt;
    }
    return static_cast<Enum>(found - names.begin());
}

} // namespace tumble
