// What a scene takes from other files, already parsed, and how that is placed in the scene.
#pragma once

#include "sim/names.hpp"
#include "sim/portable.hpp"

#include <array>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace tumble {

struct Bounds {
    glm::dvec3 min{HUGE_VAL};
    glm::dvec3 max{-HUGE_VAL};

    void add(glm::dvec3 point, double radius = 0) {
        min = glm::min(min, point - radius);
        max = glm::max(max, point + radius);
    }

    /// Bits 0, 1 and 2 pick the high end on x, y and z.
    [[nodiscard]] glm::dvec3 corner(int bits) const {
        return glm::mix(min, max, glm::dvec3(glm::ivec3(bits, bits / 2, bits / 4) % 2));
    }
};

/// The components of a vector are adjacent.
enum class Column {
    id,
    x,
    y,
    z,
    vx,
    vy,
    vz,
    wx,
    wy,
    wz,
    radius,
    density,
    pressure,
    mass,
    type,
    frozen
};
constexpr auto names_of(Column /*tag*/) {
    return std::to_array<std::string_view>({"id", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz",
                                            "radius", "density", "pressure", "mass", "type",
                                            "frozen"});
}
constexpr size_t column_count = names_of(Column{}).size();

constexpr Column operator+(Column first, int axis) {
    return static_cast<Column>(static_cast<int>(first) + axis);
}

/// Particles as a file has them. Every value is finite, and the ids are whole and distinct.
struct PointTable {
    std::array<std::vector<double>, column_count> columns; ///< Empty where the file has none.
    std::vector<uint32_t> lines;                           ///< By row; empty for a binary file.
    std::optional<Bounds> box;                             ///< The cell that the file states.

    std::vector<double>& operator[](Column it) { return columns[static_cast<size_t>(it)]; }
    const std::vector<double>& operator[](Column it) const {
        return columns[static_cast<size_t>(it)];
    }
    [[nodiscard]] size_t size() const { return (*this)[Column::x].size(); }
    [[nodiscard]] bool has(Column column) const { return !(*this)[column].empty(); }
    [[nodiscard]] double at(Column column, size_t row, double otherwise = 0) const {
        return has(column) ? (*this)[column][row] : otherwise;
    }
    [[nodiscard]] glm::dvec3 vector_at(Column first, size_t row) const {
        return {at(first, row), at(first + 1, row), at(first + 2, row)};
    }
    /// What follows the file's name in a message: `:12`, or `, point 3`.
    [[nodiscard]] std::string place_of(size_t row) const {
        return lines.empty() ? ", point " + std::to_string(row + 1)
                             : ':' + std::to_string(lines[row]);
    }
};

struct Mesh {
    std::vector<glm::vec3> corners; ///< Three for each triangle.
    [[nodiscard]] size_t size() const { return corners.size() / 3; }
};

using Asset = std::variant<PointTable, Mesh>;

/// Of the centres or the corners.
Bounds bounds_of(const Asset& asset);

/// Degrees about x, then y, then z. Multiples of 90° are exact.
glm::dmat3 rotation_matrix(glm::dvec3 degrees);

/// A file that a scene names. Whoever reads the scene attaches the contents.
struct FileSource {
    std::string path;
    int64_t frame = 0;
    double scale = 1;
    glm::dvec3 rotation{0};
    std::shared_ptr<const Asset> asset{};
    std::string stamp{}; ///< Says which file `asset` came from, and when that was written.

    /// Null unless the file is of that kind.
    [[nodiscard]] const PointTable* points() const { return std::get_if<PointTable>(asset.get()); }
    [[nodiscard]] const Mesh* mesh() const { return std::get_if<Mesh>(asset.get()); }
    [[nodiscard]] glm::dmat3 transform() const { return rotation_matrix(rotation) * scale; }
    bool operator==(const FileSource&) const = default;
};

} // namespace tumble
