// What the writers share: rows turned into text or bytes on every core, and written in order.
#pragma once

#include "app/formats/formats.hpp"

namespace tumble {

using Columns = std::span<const std::pair<Column, Precision>>;

/// Calls `make(first, end)` for blocks of rows, whose length is a multiple of three.
void write_blocks(std::ostream& file, size_t rows,
                  const std::function<std::string(size_t first, size_t end)>& make);

/// One line for each row, with the fewest digits that read back exactly.
void write_text_rows(std::ostream& file, const Rows& rows, Columns columns, char delimiter);

size_t bytes_of(Precision precision);

/// The rows from `first` to `end`, packed and little-endian.
std::string packed_rows(const Rows& rows, Columns columns, size_t first, size_t end);

bool has_column(const Rows& rows, Column column);

} // namespace tumble
