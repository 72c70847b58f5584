#include "app/formats/formats.hpp"

#include "app/formats/text_rows.hpp"
#include "sim/errors.hpp"
#include "sim/particles.hpp"

#include <tbb/parallel_sort.h>

#include <format>
#include <fstream>
#include <numeric>

namespace tumble {
namespace {

[[noreturn]] void refuse_row(const PointTable& table, size_t row, const std::string& problem) {
    throw FormatError(table.place_of(row), problem);
}

void check_ids(const PointTable& table) {
    const std::vector<double>& ids = table[Column::id];
    if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) {
        return;
    }
    std::vector<std::pair<uint32_t, uint32_t>> rows(ids.size());
    for (uint32_t row = 0; row < ids.size(); ++row) {
        rows[row] = {static_cast<uint32_t>(ids[row]), row};
    }
    tbb::parallel_sort(rows);
    const auto twin = std::ranges::adjacent_find(rows, {}, [](auto it) { return it.first; });
    if (twin != rows.end()) {
        const std::string first = table.place_of(twin->second);
        refuse_row(table, twin[1].second,
                   std::format("the id {} is used twice; the first is at {}{}", twin->first,
                               table.lines.empty() ? "" : "line ",
                               first.substr(table.lines.empty() ? 2 : 1)));
    }
}

void check_values(const PointTable& table) {
    for (size_t index = 0; index < column_count; ++index) {
        const auto column = static_cast<Column>(index);
        const bool whole = column == Column::id || column == Column::type;
        for (size_t row = 0; row < table[column].size(); ++row) {
            const double value = table[column][row];
            const char* const expected =
                !std::isfinite(value) ? "a finite number"
                : whole && (value < 0 || value > max_id || value != std::floor(value))
                    ? "a whole number from 0 to 4294967294"
                : column == Column::radius && value <= 0 ? "a size above zero"
                                                         : nullptr;
            if (expected != nullptr) {
                refuse_row(
                    table, row,
                    std::format("{}: expected {}, not {}", name_of(column), expected, value));
            }
        }
    }
    check_ids(table);
}

} // namespace

std::span<const Format> formats() {
    static const std::array all{csv_format(), ply_format(), dump_format(), lammps_data_format(),
                                vtp_format(), stl_format(), obj_format()};
    return all;
}

const Format* format_named_by(const fs::path& path) {
    const std::string extension = extension_of(path);
    const auto found = std::ranges::find_if(formats(), [&](const Format& it) {
        return std::ranges::count(it.extensions, extension) > 0;
    });
    return found == formats().end() ? nullptr : &*found;
}

const Format& format_of(const ReadRequest& request) {
    const std::string head = head_of(request);
    if (head.empty()) {
        throw InputError(request.path.string() + ": the file is empty");
    }
    for (const Format& format : formats()) {
        if (format.recognises != nullptr && format.recognises(without_mark(head))) {
            return format;
        }
    }
    const Format* named = format_named_by(request.path);
    return named != nullptr ? *named : formats().front();
}

Asset read_asset(const ReadRequest& request) {
    const Format& format = format_of(request);
    try {
        if (format.read == nullptr) {
            throw FormatError("", std::format("{} is only written; CSV, PLY and dumps are read too",
                                              format.name));
        }
        if (request.frame != 0 && request.frame != -1 && format.name != dump_format().name) {
            throw FormatError("", std::format("there is no frame {}: {} holds one frame",
                                              request.frame, format.name));
        }
        Asset asset = format.read(request);
        if (const auto* table = std::get_if<PointTable>(&asset)) {
            check_values(*table);
        }
        return asset;
    } catch (const FormatError& error) {
        throw InputError(request.path.string() + error.what());
    }
}

void write_rows(const fs::path& path, const Rows& rows) {
    write_file(path, [&](std::ostream& file) { format_named_by(path)->write(file, rows); });
}

} // namespace tumble
