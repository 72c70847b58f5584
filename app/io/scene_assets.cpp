#include "app/io/scene_assets.hpp"

#include "app/formats/mesh.hpp"
#include "app/io/particle_rows.hpp"
#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

fs::path path_of(const FileSource& file, const SceneSource& source) {
    return source.file.parent_path() / file.path;
}

/// Under a name that is free.
std::string write_copy(const FileSource& file, const fs::path& folder) {
    const PointTable* table = file.points();
    const char* const extension = table == nullptr ? ".stl" : table->box ? ".dump" : ".ply";
    const std::string stem = fs::path(file.path).stem().string();
    std::string name = stem + extension;
    for (int number = 2; fs::exists(fs::symlink_status(folder / name)); ++number) {
        name = std::format("{}-{}{}", stem, number, extension);
    }
    if (table != nullptr) {
        write_rows(folder / name, rows_of(*table));
    } else {
        write_stl(folder / name, *file.mesh());
    }
    return name;
}

} // namespace

std::string asset_key(const FileSource& file) {
    return std::format("{}#{}", file.path, file.frame);
}

void attach_files(Scene& scene, const SceneSource& source) {
    std::map<std::string, std::shared_ptr<const Asset>> read;
    for (const auto& [key, file] : files_of(scene)) {
        if (const auto stored = source.stored.find(asset_key(*file));
            stored != source.stored.end()) {
            file->asset = stored->second;
            continue;
        }
        const fs::path path = path_of(*file, source);
        std::error_code ignored;
        const std::string stamp =
            std::format("{}#{}#{}", path.string(), file->frame,
                        fs::last_write_time(path, ignored).time_since_epoch().count());
        try {
            if (source.is_sealed) {
                throw InputError("the checkpoint does not hold that file");
            }
            if (file->stamp != stamp && !read.contains(stamp)) {
                read[stamp] = std::make_shared<Asset>(read_asset({path, file->frame}));
            }
        } catch (const InputError& error) {
            throw ParameterError(key, error.what());
        }
        if (std::exchange(file->stamp, stamp) != stamp) {
            file->asset = read.at(stamp);
        }
    }
}

std::vector<fs::path> inputs_of(Scene scene, const SceneSource& source) {
    std::vector<fs::path> inputs = source.made_from;
    if (!source.file.empty()) {
        inputs.push_back(source.file);
    }
    for (const auto& [key, file] : files_of(scene)) {
        if (!source.stored.contains(asset_key(*file))) {
            inputs.push_back(path_of(*file, source));
        }
    }
    return inputs;
}

Scene relocated(Scene scene, const SceneSource& source, const fs::path& target, bool copies) {
    const fs::path folder = fs::absolute(target).parent_path();
    for (const auto& [key, file] : files_of(scene)) {
        if (copies || source.stored.contains(asset_key(*file))) {
            file->path = write_copy(*file, folder);
            file->frame = 0;
        } else if (fs::path(file->path).is_relative()) {
            file->path =
                fs::proximate(fs::absolute(path_of(*file, source)), folder).generic_string();
        }
    }
    return scene;
}

SceneSource scene_around(const fs::path& file) {
    const Asset asset = read_asset({file});
    const auto* table = std::get_if<PointTable>(&asset);
    if (table == nullptr || table->size() == 0) {
        throw InputError(file.string() + ": holds no particles");
    }
    Bounds bounds = bounds_of(asset);
    const glm::dvec3 size = bounds.max - bounds.min;
    const double longest = std::max({size.x, size.y, size.z});
    // With no size given, one at which points on a surface of that extent would stay apart.
    const double radius = table->has(Column::radius)
                              ? std::ranges::max((*table)[Column::radius])
                              : (longest > 0 ? longest : 1) / (4 * std::sqrt(table->size()));
    const double margin = radius + longest / 20;
    return {file.string(),
            std::format("[domain]\nmin = {}\nmax = {}\n\n[[particles]]\nfile = {}\n{}",
                        to_text(bounds.min - margin), to_text(bounds.max + margin),
                        to_text(fs::absolute(file).generic_string()),
                        table->has(Column::radius) ? "" : std::format("radius = {:.3g}\n", radius)),
            {}};
}

} // namespace tumble
