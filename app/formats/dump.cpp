// The text dumps of LAMMPS and LIGGGHTS.
#include "app/formats/column_names.hpp"
#include "app/formats/row_writing.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <utility>

namespace tumble {
namespace {

constexpr std::string_view frame_start = "ITEM: TIMESTEP";
constexpr std::string_view count_item = "ITEM: NUMBER OF ATOMS";

struct Frame {
    std::string text;
    uint64_t lines_before = 0;
    int64_t frames_seen = 0;
};

/// Reads no further than the end of the frame, and keeps no other: a dump can outgrow memory.
Frame find_frame(const fs::path& path, int64_t wanted) {
    std::ifstream file(path, std::ios::binary);
    Frame frame;
    std::array<char, 65536> line{};
    uint64_t number = 0;
    bool count_is_next = false;
    for (; file.getline(line.data(), line.size()); ++number) {
        const std::string_view text = without_mark(line.data());
        if (text.starts_with(frame_start)) {
            if (frame.frames_seen > wanted) {
                return frame;
            }
            frame.lines_before = number;
            ++frame.frames_seen;
        }
        if (frame.frames_seen > wanted) {
            if (std::exchange(count_is_next, text.starts_with(count_item)) &&
                !trimmed(text).empty()) {
                header_count(trimmed(text), number + 1);
            }
            if (frame.text.size() > max_file_bytes) {
                throw FormatError(number + 1, "the frame is larger than the limit of 16 GiB");
            }
            frame.text.append(text) += '\n';
        }
    }
    if (!file.eof()) {
        throw FormatError(number + 1, "the line is too long, or cannot be read");
    }
    return frame;
}

Frame choose_frame(const ReadRequest& request) {
    constexpr int64_t none = int64_t{1} << 62U;
    const int64_t wanted = request.frame >= 0
                               ? request.frame
                               : request.frame + find_frame(request.path, none).frames_seen;
    Frame frame = find_frame(request.path, wanted >= 0 ? wanted : none);
    if (frame.frames_seen == 0) {
        throw FormatError(1, "a dump has the line `ITEM: TIMESTEP`, as UTF-8 text");
    }
    if (frame.text.empty()) {
        throw FormatError("", std::format("there is no frame {}; the frames are 0 to {}",
                                          request.frame, frame.frames_seen - 1));
    }
    return frame;
}

struct Box {
    glm::dvec3 corner{0};
    glm::dmat3 edges{1};
};

/// A tilted box is given by its bounding box and three tilts: xy, xz and yz.
Box read_box(Lines& lines, bool tilted) {
    Bounds bounds;
    glm::dvec3 tilt(0);
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<std::string_view> words = words_of(lines.take_filled());
        if (words.size() != (tilted ? 3 : 2)) {
            throw FormatError(lines.number, "expected the low and the high bound of the box");
        }
        bounds.min[axis] = header_number(words[0], lines.number);
        bounds.max[axis] = header_number(words[1], lines.number);
        tilt[axis] = tilted ? header_number(words[2], lines.number) : 0;
    }
    const auto [left, right] = std::minmax({0.0, tilt.x, tilt.y, tilt.x + tilt.y});
    bounds.min -= glm::dvec3(left, std::min(0.0, tilt.z), 0);
    bounds.max -= glm::dvec3(right, std::max(0.0, tilt.z), 0);
    const glm::dvec3 size = bounds.max - bounds.min;
    return {bounds.min, {size.x, 0, 0, tilt.x, size.y, 0, tilt.y, tilt.z, size.z}};
}

/// Renames the best set of coordinates to x, y and z. Returns whether they are scaled.
bool choose_coordinates(std::vector<std::string_view>& names) {
    for (const std::string suffix : {"", "s", "u", "su"}) {
        const auto find = [&](int axis) { return std::ranges::find(names, "xyz"[axis] + suffix); };
        if (const std::array found{find(0), find(1), find(2)};
            std::ranges::count(found, names.end()) == 0) {
            for (int axis = 0; axis < 3; ++axis) {
                *found.at(axis) = name_of(Column::x + axis);
            }
            return suffix.starts_with('s');
        }
    }
    return false;
}

PointTable read_atoms(Lines& lines, std::vector<std::string_view> names, uint64_t count,
                      const Box& cell) {
    const bool scaled = choose_coordinates(names);
    const Layout layout = layout_from(names, lines.number);
    PointTable table = parse_rows(lines.take_rows(count), layout, ' ');
    if (const std::string_view next = lines.take_filled();
        !next.empty() && !next.starts_with("ITEM:")) {
        throw FormatError(lines.number,
                          std::format("more rows than the {} that the header promises", count));
    }
    for (size_t row = 0; scaled && row < table.size(); ++row) {
        const glm::dvec3 at = cell.corner + cell.edges * table.vector_at(Column::x, row);
        for (int axis = 0; axis < 3; ++axis) {
            table[Column::x + axis][row] = at[axis];
        }
    }
    table.box = {cell.corner,
                 cell.corner + glm::dvec3(cell.edges[0].x, cell.edges[1].y, cell.edges[2].z)};
    return table;
}

Asset read_dump(const ReadRequest& request) {
    const Frame frame = choose_frame(request);
    Lines lines{frame.text, frame.lines_before};
    std::optional<uint64_t> count;
    std::optional<Box> cell;
    while (!lines.done()) {
        const std::string_view line = lines.take_filled();
        if (line.starts_with(count_item)) {
            const std::string_view word = lines.take_filled();
            count = header_count(word, lines.number);
        } else if (line.starts_with("ITEM: BOX BOUNDS")) {
            cell = read_box(lines, line.find("xy") != std::string_view::npos);
        } else if (constexpr std::string_view atoms = "ITEM: ATOMS";
                   line.starts_with(atoms) && count && cell) {
            return read_atoms(lines, words_of(line.substr(atoms.size())), *count, *cell);
        }
    }
    throw FormatError(lines.number,
                      "cut short: a frame needs the items NUMBER OF ATOMS, BOX BOUNDS and ATOMS");
}

void write_dump(std::ostream& file, const Rows& rows) {
    file << std::format("{}\n{}\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS", frame_start,
                        rows.step, rows.size);
    for (const bool periodic : rows.periodic) {
        file << (periodic ? " pp" : " ff");
    }
    for (int axis = 0; axis < 3; ++axis) {
        file << std::format("\n{} {}", rows.box.min[axis], rows.box.max[axis]);
    }
    // LAMMPS needs a type.
    auto columns = rows.columns;
    std::erase_if(columns, [](auto it) { return it.first == Column::type; });
    columns.insert(columns.begin() + 1, {Column::type, Precision::whole});
    file << "\nITEM: ATOMS";
    for (const auto& [column, precision] : columns) {
        const bool spin = column >= Column::wx && column <= Column::wz;
        file << (spin ? " omega" : " ") << name_of(column).substr(spin ? 1 : 0);
    }
    file << '\n';
    write_text_rows(file, rows, columns, ' ');
}

} // namespace

Format dump_format() {
    return {"a LAMMPS dump",
            {".dump", ".lammpstrj"},
            [](std::string_view head) { return Lines{head}.take_filled().starts_with("ITEM: "); },
            read_dump,
            write_dump};
}

} // namespace tumble
