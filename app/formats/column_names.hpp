// Works out what a file's columns are from what people and programs call them.
#pragma once

#include "app/formats/text_rows.hpp"

namespace tumble {

/// Whether x, y and z are among the names.
bool names_positions(std::span<const std::string_view> names);

/// Throws `FormatError` for the line if x, y or z is missing, or a name or unit is ambiguous.
Layout layout_from(std::span<const std::string_view> names, uint64_t line);

} // namespace tumble
