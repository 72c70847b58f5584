// VTK's XML poly data, in the one form that both ParaView and OVITO read: inline, uncompressed
// base64, with a vertex cell for each point.
#include "app/formats/row_writing.hpp"

#include <simdutf.h>

#include <format>

namespace tumble {
namespace {

std::string base64(std::string_view bytes) {
    std::string text(simdutf::base64_length_from_binary(bytes.size()), '\0');
    static_cast<void>(
        simdutf::binary_to_base64(std::to_address(bytes.begin()), bytes.size(), text.data()));
    return text;
}

/// The length and the data are one stream of base64. Blocks of rows are whole groups of three
/// bytes, so each block's text is shifted by the length's eight bytes, and borrows from the next.
void write_array(std::ostream& file, const Rows& rows, std::string_view name, Columns columns) {
    constexpr std::array types{"Int64", "Float32", "Float64"};
    const Precision precision = columns.front().second;
    const bool whole = precision == Precision::whole;
    const size_t row_bytes = columns.size() * (whole ? 8 : bytes_of(precision));
    const auto bytes_for = [&](size_t first, size_t end) {
        std::string packed = packed_rows(rows, columns, first, end);
        if (!whole) {
            return packed;
        }
        std::string wide(2 * packed.size(), '\0');
        for (size_t i = 0; i < packed.size(); ++i) {
            wide[i / 4 * 8 + i % 4] = packed[i];
        }
        return wide;
    };
    file << std::format(
        R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="binary">)",
        types.at(static_cast<size_t>(precision)), name, columns.size());
    const auto length = std::bit_cast<std::array<char, 8>>(uint64_t{rows.size * row_bytes});
    file << base64(std::string(length.begin(), length.end()) +
                   bytes_for(0, std::min<size_t>(rows.size, 1)).substr(0, 1));
    write_blocks(file, rows.size, [&](size_t first, size_t end) {
        return base64(std::string_view(bytes_for(first, std::min(end + 1, rows.size)))
                          .substr(1, (end - first) * row_bytes));
    });
    file << "</DataArray>\n";
}

void write_vtp(std::ostream& file, const Rows& rows) {
    file << std::format(
        R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData>
<Piece NumberOfPoints="{0}" NumberOfVerts="{0}" NumberOfLines="0" NumberOfStrips="0" NumberOfPolys="0">
<PointData>
)",
        rows.size);
    Columns positions;
    for (Columns rest = rows.columns; !rest.empty();) {
        const Column column = rest.front().first;
        const bool vector = column == Column::x || column == Column::vx || column == Column::wx;
        const Columns part = rest.first(vector ? 3 : 1);
        rest = rest.subspan(part.size());
        if (column == Column::x) {
            positions = part;
        } else {
            write_array(file, rows,
                        column == Column::vx   ? "v"
                        : column == Column::wx ? "omega"
                                               : name_of(column),
                        part);
        }
    }
    file << "</PointData>\n<Points>\n";
    write_array(file, rows, "Points", positions);
    file << "</Points>\n<Verts>\n";
    Rows counting = rows;
    for (const size_t start : {0, 1}) {
        counting.at = [start](size_t row) {
            return Rows::Values{static_cast<double>(start + row)};
        };
        write_array(file, counting, start == 0 ? "connectivity" : "offsets",
                    std::array{std::pair(Column::id, Precision::whole)});
    }
    file << "</Verts>\n</Piece>\n</PolyData>\n</VTKFile>\n";
}

} // namespace

Format vtp_format() { return {"VTP", {".vtp"}, nullptr, nullptr, write_vtp}; }

} // namespace tumble
