// Other programs' files of particles and meshes. docs/files.md says what each may hold.
#pragma once

#include "app/io/files.hpp"
#include "sim/scene/assets.hpp"

#include <span>

namespace tumble {

struct ReadRequest {
    fs::path path;
    int64_t frame = 0;                       ///< Counted from the end if negative.
    std::optional<std::string_view> bytes{}; ///< The contents, if they are not on disk.
};

enum class Precision { whole, single, full };

/// Particles to be written, a row at a time.
struct Rows {
    using Values = std::array<double, column_count>; ///< By `Column`.

    size_t size = 0;
    std::vector<std::pair<Column, Precision>> columns;
    std::function<Values(size_t row)> at; ///< Called from several threads at once.
    Bounds box;
    std::array<bool, 3> periodic{};
    uint64_t step = 0;
    double time = 0;
};

struct Format {
    std::string_view name;
    std::vector<std::string_view> extensions;
    /// Whether a file that starts like this is one, whatever its name. May be null.
    bool (*recognises)(std::string_view head);
    Asset (*read)(const ReadRequest&);              ///< May be null.
    void (*write)(std::ostream& file, const Rows&); ///< May be null.
    bool is_mesh = false;
};

Format csv_format();
Format ply_format();
Format dump_format();
Format lammps_data_format();
Format vtp_format();
Format stl_format();
Format obj_format();

std::span<const Format> formats();

/// Null if the extension is no format's.
const Format* format_named_by(const fs::path& path);

/// By its first bytes, else by its extension, else CSV. Throws `InputError`.
const Format& format_of(const ReadRequest& request);

/// Throws `InputError`, with the file and, where there is one, the line.
Asset read_asset(const ReadRequest& request);

/// The extension must be that of a format that can be written. Throws `RunError`.
void write_rows(const fs::path& path, const Rows& rows);

} // namespace tumble
