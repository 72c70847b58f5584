// What the readers of text share: lines, cells and numbers, and a parallel parser for rows.
#pragma once

#include "app/formats/formats.hpp"

#include <stdexcept>

namespace tumble {

/// A fault in a file. The message is what follows the file's name.
class FormatError : public std::runtime_error {
public:
    FormatError(const std::string& place, const std::string& problem)
        : std::runtime_error(place + ": " + problem) {}
    FormatError(uint64_t line, const std::string& problem)
        : FormatError(':' + std::to_string(line), problem) {}
};

constexpr uint64_t max_file_bytes = uint64_t{16} << 30U;

/// The first few kB: enough to tell the format, and to refuse a count that is past a limit.
std::string head_of(const ReadRequest& request);

/// All of the file, within the limit on its size.
std::string contents_of(const ReadRequest& request);
/// The same, refused unless it is text, without a byte-order mark, and with no line ended by CR
/// alone.
std::string text_of(const ReadRequest& request);

std::string_view without_mark(std::string_view text);
std::string_view trimmed(std::string_view text);
/// In quotes, short, and safe to print.
std::string quoted_text(std::string_view text);

/// A stretch of a file, read from the front.
struct Lines {
    std::string_view rest;
    uint64_t number = 0; ///< Of the line that was taken last.

    [[nodiscard]] bool done() const { return rest.empty(); }
    /// Without its ending.
    std::string_view take();
    /// The next that is neither blank nor a comment, trimmed; empty at the end.
    std::string_view take_filled();
    /// The stretch that holds the next `count` such lines. Throws `FormatError` if there are fewer.
    Lines take_rows(uint64_t count);
};

/// A delimiter of ' ' is any run of blanks, and then `#` starts a comment. Returns false if a quote
/// is left open.
bool split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells);
std::vector<std::string_view> words_of(std::string_view line);

std::optional<double> parse_number(std::string_view cell, char decimal_mark = '.');
/// A number in a header. Throws `FormatError`.
double header_number(std::string_view word, uint64_t line);
/// Also refuses a count above the limit on particles.
uint64_t header_count(std::string_view word, uint64_t line);

/// What one cell of each row is.
struct Cell {
    std::optional<Column> column{}; ///< Empty if it is not used.
    double factor = 1;
};
using Layout = std::vector<Cell>;

/// Every row that is not blank or a comment. A decimal comma is taken if all of them use it.
PointTable parse_rows(const Lines& lines, const Layout& layout, char delimiter);

} // namespace tumble
