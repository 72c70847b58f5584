// The data files of LAMMPS and LIGGGHTS, for atom_style sphere and granular.
#include "app/formats/column_names.hpp"

#include <algorithm>
#include <format>
#include <unordered_map>

namespace tumble {
namespace {

/// As many of the names as the first row has values, which must be one of two counts.
PointTable read_section(const Lines& rows, std::string_view names, size_t fewest,
                        const char* expected) {
    std::vector<std::string_view> all = words_of(names);
    Lines first = rows;
    const size_t values = words_of(first.take_filled()).size();
    if (values != 0 && values != fewest && values != all.size()) {
        throw FormatError(first.number,
                          std::format("{} values, but a sphere has {}", values, expected));
    }
    Layout layout(values);
    for (size_t i = 0; i < values; ++i) {
        layout[i] =
            all[i] == "diameter" ? Cell{Column::radius, 0.5} : Cell{from_name<Column>(all[i])};
    }
    return parse_rows(rows, layout, ' ');
}

void join_velocities(const PointTable& velocities, PointTable& table) {
    std::unordered_map<double, size_t> rows;
    for (size_t row = 0; row < table.size(); ++row) {
        if (!rows.emplace(table[Column::id][row], row).second) {
            return; // The repeated id is refused with every other format's.
        }
    }
    for (size_t from = 0; from < velocities.lines.size(); ++from) {
        const auto found = rows.extract(velocities[Column::id][from]);
        if (!found) {
            throw FormatError(velocities.lines[from], "this id is not an atom's, or is used twice");
        }
        for (int i = 0; i < 6 && velocities.has(Column::vx + i); ++i) {
            const double value = velocities[Column::vx + i][from];
            if (!std::isfinite(value)) {
                throw FormatError(velocities.lines[from],
                                  std::format("expected a finite number, not {}", value));
            }
            table[Column::vx + i].resize(table.size());
            table[Column::vx + i][found.mapped()] = value;
        }
    }
}

std::optional<uint64_t> atoms_stated(const std::vector<std::string_view>& words, uint64_t line) {
    return words.size() == 2 && words[1] == "atoms" ? std::optional(header_count(words[0], line))
                                                    : std::nullopt;
}

class DataReader {
public:
    explicit DataReader(std::string_view text) : lines_{text} {}

    PointTable read() {
        lines_.take(); // The title.
        bool in_header = true;
        for (std::string_view line = lines_.take_filled(); !line.empty();
             line = lines_.take_filled()) {
            const std::vector<std::string_view> words = words_of(line);
            if (!parse_number(words.at(0))) {
                in_header = false;
                take_section(line, words[0]);
            } else if (in_header) {
                take_header(words);
            } else if (!skipping_) {
                throw FormatError(lines_.number, "more rows than the header promises");
            }
        }
        if (!atoms_) {
            throw FormatError(lines_.number, "cut short: there is no Atoms section");
        }
        join_velocities(velocities_, *atoms_);
        if (glm::all(glm::lessThan(box_.min, box_.max))) {
            atoms_->box = box_;
        }
        return *std::move(atoms_);
    }

private:
    void take_header(const std::vector<std::string_view>& words) {
        if (const std::optional<uint64_t> count = atoms_stated(words, lines_.number)) {
            count_ = count;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (words.size() == 4 && words[2] == "xyz"[axis] + std::string("lo")) {
                box_.min[axis] = header_number(words[0], lines_.number);
                box_.max[axis] = header_number(words[1], lines_.number);
            }
        }
    }

    void take_section(std::string_view line, std::string_view name) {
        const std::string_view style =
            trimmed(line.substr(std::min(line.find('#'), line.size() - 1) + 1));
        const bool spheres = style.ends_with("sphere") || style == "granular";
        // Spheres have masses of their own, so a file with that section is of another style.
        if (name == "Masses" || (name == "Atoms" && !style.empty() && !spheres)) {
            throw FormatError(lines_.number, "only atom_style sphere or granular is read; for any "
                                             "other, write a dump with write_dump");
        }
        skipping_ = name != "Atoms" && name != "Velocities";
        if (!skipping_ && !count_) {
            throw FormatError(lines_.number, "the header lacks the line `N atoms`");
        }
        if (name == "Atoms") {
            atoms_ = read_section(
                lines_.take_rows(count_.value()), "id type diameter density x y z - - -", 7,
                "id, type, diameter, density, x, y, z and perhaps three image flags");
        } else if (name == "Velocities") {
            velocities_ = read_section(lines_.take_rows(count_.value()), "id vx vy vz wx wy wz", 4,
                                       "an id, a velocity and perhaps a spin");
        }
    }

    Lines lines_;
    std::optional<uint64_t> count_;
    Bounds box_;
    std::optional<PointTable> atoms_;
    PointTable velocities_;
    bool skipping_ = false;
};

Asset read_data(const ReadRequest& request) {
    const std::string head = head_of(request);
    Lines lines{head};
    for (lines.take(); !lines.done();) {
        const std::vector<std::string_view> words = words_of(lines.take());
        atoms_stated(words, lines.number);
    }
    return DataReader(text_of(request)).read();
}

} // namespace

Format lammps_data_format() {
    return {"a LAMMPS data file",
            {".data", ".lmp"},
            [](std::string_view head) {
                return head.find(" atoms") != std::string_view::npos &&
                       head.find(" xlo xhi") != std::string_view::npos;
            },
            read_data,
            nullptr};
}

} // namespace tumble
