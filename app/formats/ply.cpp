// The vertices of a PLY file as particles: ASCII and both byte orders in, little-endian out.
#include "app/formats/column_names.hpp"
#include "app/formats/row_writing.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <format>

namespace tumble {
namespace {

struct Scalar {
    std::string_view name;
    std::string_view sized_name;
    size_t bytes;
    double (*read)(const char* at, bool swap);
};

template <class T> constexpr Scalar scalar(std::string_view name, std::string_view sized_name) {
    return {name, sized_name, sizeof(T), [](const char* at, bool swap) {
                std::array<char, sizeof(T)> bytes{};
                std::memcpy(bytes.data(), at, sizeof(T));
                if (swap) {
                    std::ranges::reverse(bytes);
                }
                return static_cast<double>(std::bit_cast<T>(bytes));
            }};
}

constexpr std::array scalars{
    scalar<std::int8_t>("char", "int8"),    scalar<std::uint8_t>("uchar", "uint8"),
    scalar<std::int16_t>("short", "int16"), scalar<std::uint16_t>("ushort", "uint16"),
    scalar<int32_t>("int", "int32"),        scalar<uint32_t>("uint", "uint32"),
    scalar<float>("float", "float32"),      scalar<double>("double", "float64")};

struct Property {
    std::string_view name;
    const Scalar* type;
    const Scalar* length; ///< Null unless it is a list.
};

struct Element {
    std::string_view name;
    uint64_t count;
    uint64_t line;
    std::vector<Property> properties{};

    [[nodiscard]] bool has_lists() const {
        return std::ranges::any_of(properties, [](auto& it) { return it.length != nullptr; });
    }
    /// Of a row whose lists are empty.
    [[nodiscard]] size_t least_bytes() const {
        size_t bytes = 0;
        for (const Property& it : properties) {
            bytes += (it.length != nullptr ? it.length : it.type)->bytes;
        }
        return bytes;
    }
};

const Scalar* find_scalar(std::string_view word, uint64_t line) {
    const auto* found = std::ranges::find_if(
        scalars, [&](const Scalar& it) { return it.name == word || it.sized_name == word; });
    if (found == scalars.end()) {
        throw FormatError(line, quoted_text(word) + " is not a type of PLY");
    }
    return found;
}

class PlyReader {
public:
    explicit PlyReader(std::string_view bytes) : lines_{without_mark(bytes)} {
        if (trimmed(lines_.take()) != "ply") {
            throw FormatError(1, "a PLY file starts with the line `ply`");
        }
        for (std::string_view line = lines_.take_filled(); line != "end_header";
             line = lines_.take_filled()) {
            if (line.empty()) {
                throw FormatError(lines_.number, "cut short: the header has no end_header");
            }
            read_header_line(line);
        }
    }

    PointTable read() {
        if (!ascii_ && encoding_ != "binary_little_endian" && encoding_ != "binary_big_endian") {
            throw FormatError(
                2, "expected `format` with ascii, binary_little_endian or binary_big_endian");
        }
        std::optional<PointTable> table;
        for (const Element& element : elements_) {
            const Lines rows = ascii_ ? lines_.take_rows(element.count) : take_binary(element);
            if (element.name == "vertex" && !table) {
                table = read_vertices(element, rows);
            }
        }
        if (!table) {
            throw FormatError(lines_.number, "the header has no `element vertex`");
        }
        if (ascii_ && !lines_.take_filled().empty()) {
            throw FormatError(lines_.number, "more rows than the header promises");
        }
        return *std::move(table);
    }

private:
    void read_header_line(std::string_view line) {
        const std::vector<std::string_view> words = words_of(line);
        const uint64_t at = lines_.number;
        const std::string_view first = words.empty() ? "" : words[0];
        if (first == "format" && words.size() == 3) {
            encoding_ = words[1];
            ascii_ = encoding_ == "ascii";
            swap_ = encoding_ == "binary_big_endian";
        } else if (first == "element" && words.size() == 3) {
            elements_.push_back({words[1], header_count(words[2], at), at});
        } else if (first == "property" && !elements_.empty() && words.size() >= 3) {
            const bool list = words[1] == "list" && words.size() == 5;
            elements_.back().properties.push_back({words.back(),
                                                   find_scalar(words[list ? 3 : 1], at),
                                                   list ? find_scalar(words[2], at) : nullptr});
        } else if (first != "comment" && first != "obj_info") {
            throw FormatError(at, quoted_text(line) + " does not belong in a PLY header");
        }
    }

    Lines take_binary(const Element& element) {
        const std::string_view rest = lines_.rest;
        uint64_t bytes = element.has_lists() ? 0 : element.count * element.least_bytes();
        for (uint64_t row = 0; element.has_lists() && row < element.count && bytes <= rest.size();
             ++row) {
            for (const Property& it : element.properties) {
                double items = 1;
                bytes += it.length != nullptr ? it.length->bytes : 0;
                if (it.length != nullptr && bytes <= rest.size()) {
                    items = it.length->read(&rest[bytes - it.length->bytes], swap_);
                }
                bytes += items >= 0 && items < 1e10 ? static_cast<uint64_t>(items) * it.type->bytes
                                                    : rest.size();
            }
        }
        if (bytes > rest.size()) {
            throw FormatError(element.line,
                              std::format("cut short: the file ends before the {} rows "
                                          "that this line promises",
                                          element.count));
        }
        lines_.rest.remove_prefix(bytes);
        return {rest.substr(0, bytes)};
    }

    [[nodiscard]] PointTable read_vertices(const Element& element, const Lines& rows) const {
        if (element.has_lists()) {
            throw FormatError(element.line,
                              "a vertex with a list among its properties is not read");
        }
        std::vector<std::string_view> names;
        std::ranges::transform(element.properties, std::back_inserter(names), &Property::name);
        const Layout layout = layout_from(names, element.line);
        if (ascii_) {
            return parse_rows(rows, layout, ' ');
        }
        PointTable table;
        const size_t stride = element.least_bytes();
        const char* first = std::to_address(rows.rest.begin());
        for (size_t i = 0; i < layout.size() && element.count > 0; ++i) {
            const Scalar& type = *element.properties[i].type;
            if (const std::optional<Column> column = layout[i].column) {
                std::vector<double>& values = table[*column];
                values.resize(element.count);
                tbb::parallel_for(size_t{0}, values.size(), [&](size_t row) {
                    values[row] = type.read(first + row * stride, swap_) * layout[i].factor;
                });
            }
            first += type.bytes;
        }
        return table;
    }

    Lines lines_;
    std::string_view encoding_;
    bool ascii_ = false;
    bool swap_ = false;
    std::vector<Element> elements_;
};

Asset read_ply(const ReadRequest& request) {
    const std::string head = head_of(request);
    for (Lines lines{std::string_view(head).substr(0, head.find("end_header"))}; !lines.done();) {
        if (const auto words = words_of(lines.take()); words.size() == 3 && words[0] == "element") {
            header_count(words[2], lines.number);
        }
    }
    return PlyReader(contents_of(request)).read();
}

void write_ply(std::ostream& file, const Rows& rows) {
    // Some readers take the first three properties for the position.
    auto columns = rows.columns;
    std::ranges::stable_partition(columns, [](auto it) { return it.first != Column::id; });
    file << std::format(
        "ply\nformat binary_little_endian 1.0\ncomment time {} s\nelement vertex {}\n", rows.time,
        rows.size);
    for (const auto& [column, precision] : columns) {
        constexpr std::array types{"uint", "float", "double"};
        file << std::format("property {} {}\n", types.at(static_cast<size_t>(precision)),
                            name_of(column));
    }
    file << "end_header\n";
    write_blocks(file, rows.size,
                 [&](size_t first, size_t end) { return packed_rows(rows, columns, first, end); });
}

} // namespace

Format ply_format() {
    return {"PLY",
            {".ply"},
            [](std::string_view head) {
                return head.starts_with("ply\n") || head.starts_with("ply\r");
            },
            read_ply,
            write_ply};
}

} // namespace tumble
