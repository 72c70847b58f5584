// `tumble inspect`: what a file of particles, a mesh or a checkpoint holds.
#include "app/cli/commands.hpp"
#include "app/formats/formats.hpp"
#include "app/io/checkpoint.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace tumble {
namespace {

using Facts = nlohmann::ordered_json;

Facts outline(std::string_view kind, size_t count, const Bounds& bounds) {
    const auto corner = [&](glm::dvec3 it) {
        return count > 0 ? Facts{it.x, it.y, it.z} : Facts();
    };
    return {
        {"kind", kind}, {"count", count}, {"min", corner(bounds.min)}, {"max", corner(bounds.max)}};
}

Facts describe_checkpoint(const fs::path& file) {
    const SavedRun run = read_checkpoint(file).run;
    const Coordinates coordinates =
        Coordinates::spanning(run.script.domain.min, run.script.domain.max);
    Bounds bounds;
    for (const Place& place : run.particles.places) {
        bounds.add(coordinates.to_metres(place.point));
    }
    Facts facts = outline("checkpoint", run.particles.size(), bounds);
    facts["model"] = name_of(run.script.simulation.model);
    facts["frame"] = run.moment.frame;
    facts["steps"] = run.moment.steps;
    facts["time"] = run.moment.frame * run.script.simulation.frame_time;
    return facts;
}

Facts describe_asset(const ReadRequest& request) {
    const Asset asset = read_asset(request);
    const auto* table = std::get_if<PointTable>(&asset);
    Facts facts = outline(table != nullptr ? "particles" : "mesh",
                          std::visit([](auto& it) { return it.size(); }, asset), bounds_of(asset));
    facts["format"] = format_of(request).name;
    for (size_t i = 0; table != nullptr && i < column_count; ++i) {
        if (table->has(static_cast<Column>(i))) {
            facts["columns"].push_back(name_of(static_cast<Column>(i)));
        }
    }
    if (table != nullptr && table->has(Column::radius)) {
        const auto [smallest, largest] = std::ranges::minmax((*table)[Column::radius]);
        facts["radius"] = {smallest, largest};
    }
    return facts;
}

std::string plain_text(const Facts& value) {
    if (!value.is_array()) {
        return value.is_string()         ? value.get<std::string>()
               : value.is_number_float() ? std::format("{:.7g}", value.get<double>())
                                         : value.dump();
    }
    std::string text;
    for (const Facts& item : value) {
        text += (text.empty() ? "" : ", ") + plain_text(item);
    }
    return text;
}

} // namespace

int inspect_command(const InspectOptions& options, const Console& console) {
    const Facts facts = is_checkpoint(options.file) ? describe_checkpoint(options.file)
                                                    : describe_asset({options.file, options.frame});
    if (options.json) {
        console.out << facts.dump() << '\n';
        return exit_code::success;
    }
    for (const auto& [name, value] : facts.items()) {
        if (!value.is_null()) {
            console.out << std::format("{:<9}{}{}\n", name, plain_text(value),
                                       name == "count" && facts["kind"] == "mesh" ? " triangles"
                                                                                  : "");
        }
    }
    return exit_code::success;
}

} // namespace tumble
