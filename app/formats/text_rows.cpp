#include "app/formats/text_rows.hpp"

#include "sim/scene/scene.hpp"

#include <fast_float/fast_float.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <format>

namespace tumble {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr std::string_view minus_sign = "\xe2\x88\x92";

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

/// The rows of one block of lines. Lines count from the block's start.
struct Block {
    Lines lines;
    PointTable table{};
    std::array<std::pair<uint64_t, std::string_view>, 2> first_marked{}; ///< By a point, a comma.
    std::string problem{}; ///< At the last line taken.

    void parse(const Layout& layout, char delimiter) {
        std::vector<std::string_view> cells;
        while (!lines.done() && problem.empty()) {
            const std::string_view line = lines.take();
            const bool closed = split_cells(line, delimiter, cells);
            // A row may start with a spreadsheet's #N/A, or with a label.
            if (const std::string_view text = trimmed(line);
                text.starts_with("# ") ||
                (text.starts_with('#') && cells.size() != layout.size())) {
                continue;
            }
            if (!closed) {
                problem = "a quote is not closed; a cell cannot hold a line break";
            } else if (!std::ranges::all_of(cells, &std::string_view::empty)) {
                parse_row(layout, delimiter, cells);
            }
        }
    }

    void parse_row(const Layout& layout, char delimiter, std::vector<std::string_view>& cells) {
        while (cells.size() > layout.size() && cells.back().empty()) {
            cells.pop_back();
        }
        if (cells.size() != layout.size()) {
            problem =
                std::format("{} values where {} are expected; {}", cells.size(), layout.size(),
                            cells.size() > layout.size() && delimiter == ','
                                ? "with decimal commas, separate the values by semicolons"
                                : "is the file cut short, or the separator another?");
            return;
        }
        for (size_t i = 0; i < layout.size(); ++i) {
            if (const std::optional<Column> column = layout[i].column) {
                table[*column].push_back(number_in(cells[i], *column) * layout[i].factor);
            }
        }
        table.lines.push_back(static_cast<uint32_t>(lines.number));
    }

    double number_in(std::string_view cell, Column column) {
        std::optional<double> number = parse_number(cell, '.');
        const bool by_comma = !number;
        if (by_comma) {
            number = parse_number(cell, ',');
        }
        if (!number && problem.empty()) {
            problem = std::format("{}: expected a number, not {}", name_of(column),
                                  cell.empty() ? "an empty cell" : quoted_text(cell));
        }
        auto& first = first_marked[by_comma ? 1 : 0];
        if (first.first == 0 && number && cell.find_first_of(".,") != std::string_view::npos) {
            first = {lines.number, cell};
        }
        return number.value_or(0);
    }
};

/// Joins blocks in order, and throws the first fault.
class Joiner {
public:
    Joiner(uint64_t line, size_t bytes) : line_(line), bytes_(bytes) {}

    void add(const Block& block, size_t block_bytes) {
        if (!block.problem.empty()) {
            throw FormatError(line_ + block.lines.number, block.problem);
        }
        check_marks(block);
        if (table.size() + block.table.size() > max_particles) {
            throw FormatError(line_,
                              std::format("more than the limit of {} particles", max_particles));
        }
        const size_t expected = table.size() == 0 ? bytes_ / block_bytes + 1 : 0;
        for (size_t i = 0; i < column_count; ++i) {
            const std::vector<double>& more = block.table.columns[i];
            table.columns[i].reserve(expected * more.size());
            table.columns[i].insert(table.columns[i].end(), more.begin(), more.end());
        }
        for (const uint32_t line : block.table.lines) {
            table.lines.push_back(static_cast<uint32_t>(line_ + line));
        }
        line_ += block.lines.number;
    }

    PointTable table;

private:
    void check_marks(const Block& block) {
        for (size_t mark = 0; mark < 2; ++mark) {
            if (const auto [line, cell] = block.first_marked[mark];
                marked_[mark].first == 0 && line != 0) {
                marked_[mark] = {line_ + line, cell};
            }
        }
        if (const auto [early, late] = std::minmax(marked_[0], marked_[1]); early.first != 0) {
            throw FormatError(
                late.first,
                std::format("{} here and {} on line {} mix points and commas; use one "
                            "decimal mark, and no thousands separator",
                            quoted_text(late.second), quoted_text(early.second), early.first));
        }
    }

    uint64_t line_;
    size_t bytes_;
    std::array<std::pair<uint64_t, std::string_view>, 2> marked_{};
};

void split_words(std::string_view line, std::vector<std::string_view>& cells) {
    for (auto at = line.begin();;) {
        at = std::find_if_not(at, line.end(), is_blank);
        if (at == line.end() || *at == '#') {
            return;
        }
        const auto end = std::find_if(at, line.end(), is_blank);
        cells.emplace_back(at, end);
        at = end;
    }
}

} // namespace

std::string head_of(const ReadRequest& request) {
    constexpr size_t head_bytes = 4096;
    return request.bytes ? std::string(request.bytes->substr(0, head_bytes))
                         : read_head(request.path, head_bytes);
}

std::string contents_of(const ReadRequest& request) {
    return request.bytes ? std::string(*request.bytes) : read_file(request.path, max_file_bytes);
}

std::string text_of(const ReadRequest& request) {
    std::string text = contents_of(request);
    if (text.find('\0') != std::string::npos) {
        throw FormatError("",
                          "not UTF-8 text; unpack it, or save it from a spreadsheet as CSV UTF-8");
    }
    text.erase(0, text.size() - without_mark(text).size());
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    return text;
}

std::string_view without_mark(std::string_view text) {
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
        text.remove_prefix(is_blank(text.front()) ? 1 : 2);
    }
    while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
        text.remove_suffix(is_blank(text.back()) ? 1 : 2);
    }
    return text;
}

std::string quoted_text(std::string_view text) {
    constexpr size_t longest = 60;
    return to_text(std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : ""));
}

std::string_view Lines::take() {
    const size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = rest.substr(0, end);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    ++number;
    return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

std::string_view Lines::take_filled() {
    while (!done()) {
        if (const std::string_view line = trimmed(take()); !line.empty() && line[0] != '#') {
            return line;
        }
    }
    return {};
}

Lines Lines::take_rows(uint64_t count) {
    Lines rows = *this;
    for (uint64_t found = 0; found < count; ++found) {
        if (take_filled().empty()) {
            throw FormatError(number, std::format("cut short: {} rows where the header promises {}",
                                                  found, count));
        }
    }
    rows.rest.remove_suffix(rest.size());
    return rows;
}

bool split_cells(std::string_view line, char delimiter, std::vector<std::string_view>& cells) {
    cells.clear();
    if (delimiter == ' ') {
        split_words(line, cells);
        return true;
    }
    for (size_t start = 0; start <= line.size();) {
        size_t end = std::min(line.find(delimiter, start), line.size());
        std::string_view cell = trimmed(line.substr(start, end - start));
        if (cell.starts_with('"')) {
            // A quote within quotes is doubled, so the cell ends after an even number of them.
            bool inside = false;
            for (end = start; end < line.size() && (inside || line[end] != delimiter); ++end) {
                inside = inside != (line[end] == '"');
            }
            if (inside) {
                return false;
            }
            cell = trimmed(line.substr(start, end - start));
            cell = trimmed(cell.substr(1, cell.size() - (cell.ends_with('"') ? 2 : 1)));
        }
        cells.push_back(cell);
        start = end + 1;
    }
    return true;
}

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    split_words(line, words);
    return words;
}

std::optional<double> parse_number(std::string_view cell, char decimal_mark) {
    if (cell.starts_with(minus_sign)) {
        return parse_number('-' + std::string(cell.substr(minus_sign.size())), decimal_mark);
    }
    using fast_float::chars_format;
    const fast_float::parse_options options(
        chars_format::general | chars_format::allow_leading_plus, decimal_mark);
    double number = 0;
    const char* const end = std::to_address(cell.end());
    const auto [stop, error] =
        fast_float::from_chars_advanced(std::to_address(cell.begin()), end, number, options);
    // Out of range leaves zero or infinity, and the second is refused with every other.
    return stop == end && error != std::errc::invalid_argument ? std::optional(number)
                                                               : std::nullopt;
}

double header_number(std::string_view word, uint64_t line) {
    const double number = parse_number(word).value_or(NAN);
    if (!std::isfinite(number)) {
        throw FormatError(line, "expected a number, not " + quoted_text(word));
    }
    return number;
}

uint64_t header_count(std::string_view word, uint64_t line) {
    const double count = header_number(word, line);
    if (count < 0 || count != std::floor(count) || count > static_cast<double>(max_particles)) {
        throw FormatError(line, std::format("expected a count from 0 to the limit of {}, not {}",
                                            max_particles, quoted_text(word)));
    }
    return static_cast<uint64_t>(count);
}

PointTable parse_rows(const Lines& lines, const Layout& layout, char delimiter) {
    constexpr size_t block_bytes = 1 << 18;
    std::string_view rest = lines.rest;
    Joiner joiner(lines.number, rest.size());
    const auto cut = [&](tbb::flow_control& flow) {
        if (rest.empty()) {
            flow.stop();
        }
        const std::string_view block =
            rest.substr(0, std::min(rest.find('\n', block_bytes), rest.size() - 1) + 1);
        rest.remove_prefix(block.size());
        return block;
    };
    const auto parse = [&](std::string_view text) {
        Block block{{text}};
        block.parse(layout, delimiter);
        return block;
    };
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        size_t{2} * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, std::string_view>(filter_mode::serial_in_order, cut) &
            tbb::make_filter<std::string_view, Block>(filter_mode::parallel, parse) &
            tbb::make_filter<Block, void>(filter_mode::serial_in_order,
                                          [&](const Block& it) { joiner.add(it, block_bytes); }));
    return std::move(joiner.table);
}

} // namespace tumble
