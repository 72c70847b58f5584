// Particles as a table of text, with any common delimiter.
#include "app/formats/column_names.hpp"
#include "app/formats/row_writing.hpp"

#include <algorithm>

namespace tumble {
namespace {

/// Commas come late because they are also decimal marks.
constexpr std::string_view delimiters = "\t;|, ";
constexpr uint64_t longest_title = 1000; ///< In lines.

struct Header {
    std::vector<std::string_view> names;
    char delimiter;
    Lines rows;
};

std::vector<std::string_view> names_in(std::string_view line, char delimiter) {
    std::vector<std::string_view> names;
    // NumPy and others write the header as a comment.
    if (const std::string_view text = trimmed(line);
        text.starts_with('#') && text.size() > 1 && (delimiter == ' ' || text[1] != delimiter)) {
        line = text.substr(1);
    }
    split_cells(line, delimiter, names);
    for (size_t i = 1; delimiter == ' ' && i < names.size(); ++i) {
        if (names[i].starts_with('[') || names[i].starts_with('(')) {
            names[i - 1] = {names[i - 1].begin(), names[i].end()};
            names.erase(names.begin() + static_cast<std::ptrdiff_t>(i--));
        }
    }
    while (!names.empty() && names.back().empty()) {
        names.pop_back();
    }
    return names;
}

/// How many of the line's cells are numbers, and how many are filled.
std::pair<size_t, size_t> count_cells(std::string_view line, char delimiter) {
    std::vector<std::string_view> cells;
    split_cells(line, delimiter, cells);
    std::erase(cells, "");
    return {std::ranges::count_if(
                cells, [](auto it) { return parse_number(it) || parse_number(it, ','); }),
            cells.size()};
}

/// The last line before the numbers that names x, y and z. Three bare columns need none.
Header find_header(Lines lines) {
    Lines top = lines;
    top.take_filled();
    const uint64_t first_filled = top.number;
    std::optional<Header> header;
    std::optional<Header> bare;
    std::optional<uint64_t> first_numbers;
    while (!lines.done() && lines.number < longest_title) {
        const Lines before = lines;
        const std::string_view line = lines.take();
        if (header && count_cells(line, header->delimiter).first >= 3) {
            break;
        }
        for (const char delimiter : delimiters) {
            if (std::vector<std::string_view> names = names_in(line, delimiter);
                names_positions(names)) {
                header = {std::move(names), delimiter, lines};
                break;
            }
            if (const auto [numbers, cells] = count_cells(line, delimiter);
                !first_numbers && numbers >= 2 && numbers == cells) {
                first_numbers = lines.number;
                if (numbers == 3 && lines.number == first_filled) {
                    bare = {{"x", "y", "z"}, delimiter, before};
                }
            }
        }
    }
    if (!header && !bare) {
        throw FormatError(first_numbers.value_or(1),
                          "no header names the columns x, y and z; put one above the numbers, "
                          "such as x,y,z,radius");
    }
    return header ? *header : *bare;
}

/// The names, each with its unit if the next row holds units.
std::vector<std::string> take_units(Header& header) {
    std::vector<std::string> names(header.names.begin(), header.names.end());
    Lines after = header.rows;
    const std::string_view line = after.take();
    std::vector<std::string_view> units;
    split_cells(line, header.delimiter, units);
    if (!line.starts_with('#') && units.size() == names.size() &&
        count_cells(line, header.delimiter).first == 0) {
        for (size_t i = 0; i < names.size(); ++i) {
            names[i] += units[i].empty() ? "" : " [" + std::string(units[i]) + ']';
        }
        header.rows = after;
    }
    return names;
}

Asset read_csv(const ReadRequest& request) {
    const std::string text = text_of(request);
    Header header = find_header({text});
    const std::vector<std::string> names = take_units(header);
    const Layout layout =
        layout_from(std::vector<std::string_view>(names.begin(), names.end()), header.rows.number);
    return parse_rows(header.rows, layout, header.delimiter);
}

void write_csv(std::ostream& file, const Rows& rows) {
    for (const auto& [column, precision] : rows.columns) {
        file << name_of(column) << (column == rows.columns.back().first ? '\n' : ',');
    }
    write_text_rows(file, rows, rows.columns, ',');
}

} // namespace

Format csv_format() { return {"CSV", {".csv"}, nullptr, read_csv, write_csv}; }

} // namespace tumble
