// A variant of named types as a registry: an enumeration's values are positions in it.
#pragma once

#include <array>
#include <string_view>
#include <variant>

namespace tumble {

template <class List> inline constexpr std::array<std::string_view, 0> names_in{};
template <class... Types>
inline constexpr std::array names_in<std::variant<Types...>>{Types::name...};

/// Calls `use` with a `std::type_identity` of the chosen type.
template <class List, size_t Index = 0, class Enum, class Use>
auto with_type(Enum choice, const Use& use) {
    if constexpr (Index + 1 < std::variant_size_v<List>) {
        if (static_cast<size_t>(choice) != Index) {
            return with_type<List, Index + 1>(choice, use);
        }
    }
    return use(std::type_identity<std::variant_alternative_t<Index, List>>());
}

} // namespace tumble
