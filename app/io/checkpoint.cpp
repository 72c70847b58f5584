#include "app/io/checkpoint.hpp"

#include "app/io/scene_assets.hpp"
#include "app/io/scene_text.hpp"
#include "app/io/section_file.hpp"
#include "app/io/toml_values.hpp"

#include "sim/models.hpp"
#include "sim/scene/fill.hpp"

#include <format>

namespace tumble {
namespace {

using nlohmann::json;

/// Calls `visit(name, vector)` for each array of the run.
template <class Run, class Visit> void visit_arrays(Run& run, const Visit& visit) {
    visit("places", run.particles.places);
    visit("motions", run.particles.motions);
    visit("extras", run.particles.extras);
    visit("kinds", run.particles.kinds);
    visit("origins", run.origins);
    visit("rates", run.particles.rates);
    visit("contacts", run.particles.contacts);
    visit("wall_contacts", run.particles.wall_contacts);
    visit("walls", run.moment.walls);
    visit("emitters", run.moment.emitters);
    visit("gauges", run.moment.readings);
}

template <class Table, class Visit>
void visit_columns(Table& table, const std::string& key, const Visit& visit) {
    for (size_t i = 0; i < column_count; ++i) {
        visit(std::format("{}/{}", key, name_of(static_cast<Column>(i))), table.columns[i]);
    }
}

json to_json(glm::dvec3 vector) { return {vector.x, vector.y, vector.z}; }
json to_json(const Body& body) { return {to_json(body.centre), body.radius}; }
glm::dvec3 vector_from(const json& it) {
    return {it.at(0).get<double>(), it.at(1).get<double>(), it.at(2).get<double>()};
}
Body body_from(const json& it) { return {vector_from(it.at(0)), it.at(1)}; }

[[noreturn]] void refuse(std::string_view problem) {
    throw InputError(std::format("the checkpoint is damaged: {}", problem));
}

/// For arrays of structs that hold nothing but `Number`s.
template <class Number, class T> bool is_finite(const std::vector<T>& values) {
    constexpr size_t bytes = sizeof(T);
    return std::ranges::all_of(values, [](const T& value) {
        const auto numbers = std::bit_cast<std::array<Number, bytes / sizeof(Number)>>(value);
        return std::ranges::all_of(numbers, [](Number it) { return std::isfinite(it); });
    });
}

Asset read_stored(const SectionFile& file, const std::string& key, const json& entry) {
    if (entry.at("kind") == "mesh") {
        Mesh mesh;
        file.read(key + "/corners", mesh.corners);
        if (mesh.corners.empty() || mesh.corners.size() % 3 != 0 ||
            !is_finite<float>(mesh.corners)) {
            refuse("a mesh is not made of whole, finite triangles");
        }
        return mesh;
    }
    PointTable table;
    visit_columns(table, key,
                  [&](const std::string& name, auto& values) { file.read(name, values); });
    if (!std::ranges::all_of(table.columns, [&](auto& it) {
            return it.empty() || (it.size() == table.size() && is_finite<double>(it));
        })) {
        refuse("a file's columns differ in length, or are not finite");
    }
    if (entry.contains("box")) {
        table.box = {vector_from(entry.at("box").at(0)), vector_from(entry.at("box").at(1))};
    }
    return table;
}

/// A file may have the right checksum and still not be ours, and kernels trust these values.
bool is_consistent(const SavedRun& run) {
    const Particles& particles = run.particles;
    const auto fit = [&](const std::vector<SavedContact>& contacts, uint32_t others) {
        return std::ranges::is_sorted(contacts, {}, &SavedContact::own) &&
               std::ranges::all_of(contacts, [&](const SavedContact& it) {
                   return it.own < particles.size() && it.other < others;
               });
    };
    if (!fit(particles.contacts, particles.size()) || !fit(particles.wall_contacts, ~0U) ||
        run.moment.walls.size() != run.script.walls.size() ||
        run.moment.emitters.size() != run.script.emitters.size() ||
        run.moment.readings.size() != run.script.gauges.size() ||
        !is_finite<double>(run.moment.walls) || !is_finite<double>(run.moment.emitters) ||
        particles.motions.size() != particles.size() ||
        particles.extras.size() != (particles.has_extras() ? particles.size() : 0)) {
        return false;
    }
    std::vector<uint32_t> ids;
    for (uint32_t slot = 0; slot < particles.size(); ++slot) {
        const auto [point, kind] = particles.places[slot];
        const auto [velocity, id] = particles.motions[slot];
        if (kind >= particles.kinds.size() || id >= particles.next_id ||
            glm::clamp(point, -half_span, half_span) != point ||
            !std::isfinite(glm::length(velocity))) {
            return false;
        }
        ids.push_back(id);
    }
    std::ranges::sort(ids);
    const glm::dvec3 extent = run.script.domain.max - run.script.domain.min;
    const double smallest = 0.999 * smallest_radius(run.script.domain);
    const double largest = 0.5001 * std::min({extent.x, extent.y, extent.z});
    return std::ranges::adjacent_find(ids) == ids.end() &&
           std::ranges::all_of(particles.kinds, [&](const Kind& it) {
               return it.radius >= smallest && it.radius <= largest && it.inverse_mass > 0 &&
                      std::isfinite(it.inverse_mass) && it.material < run.script.materials.size() &&
                      it.frozen <= 1;
           });
}

Checkpoint unpack(const SectionFile& file, const fs::path& path) {
    const json& header = file.header();
    Checkpoint checkpoint{{}, {"its scene", header.at("script"), {}}};
    auto& [run, source] = checkpoint;
    for (const auto& [key, entry] : header.at("files").items()) {
        source.stored[key] = std::make_shared<Asset>(read_stored(file, key, entry));
    }
    for (const json& input : header.at("inputs")) {
        source.made_from.push_back(path.parent_path() / input.get<std::string>());
    }
    source.is_sealed = true;
    run.script = load_scene(source);
    source.is_sealed = false;
    source.label = path.string();

    visit_arrays(run, [&](const std::string& name, auto& values) { file.read(name, values); });
    run.particles.next_id = count_from<uint32_t>(header.at("next_id"));
    run.particles.extras_are = traits_of(run.script).extras;
    Moment& moment = run.moment;
    moment.departures = {count_from<uint64_t>(header.value("left", json(0U))),
                         count_from<uint64_t>(header.value("sunk", json(0U)))};
    moment.frame = count_from<uint32_t>(header.at("frame"));
    moment.steps = count_from<uint64_t>(header.at("steps"));
    moment.ball = body_from(header.at("ball"));
    moment.tool = body_from(header.at("tool"));
    moment.scene = without_events(run.script);
    play_events(run.script, moment);
    if (!is_consistent(run)) {
        refuse("its particles do not fit its scene");
    }
    return checkpoint;
}

} // namespace

void write_checkpoint(const fs::path& path, const SavedRun& run, std::span<const fs::path> inputs) {
    json header{{"written_by", "tumble " TUMBLE_VERSION},
                {"script", scene_text(run.script)},
                {"frame", run.moment.frame},
                {"steps", run.moment.steps},
                {"next_id", run.particles.next_id},
                {"left", run.moment.departures.left},
                {"sunk", run.moment.departures.sunk},
                {"ball", to_json(run.moment.ball)},
                {"tool", to_json(run.moment.tool)},
                {"files", json::object()},
                {"inputs", json::array()}};
    Sections sections;
    const auto add = [&](const std::string& name, const auto& values) {
        sections[name] = std::as_bytes(std::span(values));
    };
    visit_arrays(run, add);
    Scene scene = without_events(run.script);
    for (const auto& [name, file] : files_of(scene)) {
        const std::string key = asset_key(*file);
        json& entry = header["files"][key];
        entry["kind"] = file->mesh() != nullptr ? "mesh" : "particles";
        if (const PointTable* table = file->points()) {
            visit_columns(*table, key, add);
            if (table->box) {
                entry["box"] = {to_json(table->box->min), to_json(table->box->max)};
            }
        } else {
            add(key + "/corners", file->mesh()->corners);
        }
    }
    for (const fs::path& input : inputs) {
        header["inputs"].push_back(
            fs::proximate(fs::absolute(input), fs::absolute(path).parent_path()).generic_string());
    }
    write_sections(path, std::move(header), sections);
}

bool is_checkpoint(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) &&
           read_head(path, checkpoint_magic.size()) == checkpoint_magic;
}

Checkpoint read_checkpoint(const fs::path& path) {
    try {
        const SectionFile file(path);
        try {
            return unpack(file, path);
        } catch (const InputError& problem) {
            throw InputError(std::format("{}: {}", path.string(), problem.what()));
        }
    } catch (const json::exception& error) {
        throw InputError(
            std::format("{}: the checkpoint is damaged: {}", path.string(), error.what()));
    }
}

Changes changes_on_resume(const SavedRun& run, std::span<const std::string> settings,
                          const std::optional<Scene>& named) {
    Scene scene = run.moment.scene;
    const std::vector<Parameter> table = parameters(scene);
    Changes changes;
    if (named) {
        if (list_sizes(run.script) != list_sizes(*named)) {
            throw InputError(
                "the scene's lists differ from the checkpoint's; a resume needs no SCENE");
        }
        changes = differences(run.script, *named);
    }
    for (const std::string& setting : named ? std::span<const std::string>() : settings) {
        const auto [key, typed] = split_setting(setting);
        const Parameter& parameter = find_parameter(table, key);
        changes.emplace_back(parameter.key, value_for(parameter, typed));
    }
    std::erase_if(changes, [&](const auto& change) {
        const Parameter& parameter = find_parameter(table, change.first);
        if (parameter.spec.effect == Effect::restart && parameter.get() != change.second) {
            throw ParameterError(parameter.key,
                                 std::format("is {} in the checkpoint, and only a new run "
                                             "can change it",
                                             to_text(parameter.get())));
        }
        return parameter.spec.effect == Effect::restart;
    });
    return changes;
}

} // namespace tumble
