#include "app/io/checkpoint.hpp"

#include "app/io/scene_file.hpp"
#include "app/io/scene_text.hpp"
#include "sim/errors.hpp"

#include <nlohmann/json.hpp>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <format>
#include <fstream>

namespace tumble {
namespace {

static_assert(std::endian::native == std::endian::little,
              "the arrays are stored as they are in memory");

using nlohmann::json;

constexpr uint32_t checkpoint_format = 1;
constexpr std::array<char, 8> magic{'T', 'U', 'M', 'B', 'L', 'E', '\r', '\n'};
constexpr uint64_t bytes_per_particle = sizeof(Place) + sizeof(Motion) + sizeof(Origin);

struct Preamble {
    std::array<char, 8> magic;
    uint32_t format;
    uint32_t particles;
    uint64_t header_bytes;
    uint64_t checksum; ///< Of the header and then each array, each hash seeding the next.
};

/// The parts that follow the preamble, in order.
template <class Text, class Run> auto parts_of(Text& header, Run& run) {
    return std::tuple(std::span(header), std::span(run.particles.places),
                      std::span(run.particles.motions), std::span(run.origins));
}

uint64_t checksum_of(const std::string& header, const SavedRun& run) {
    uint64_t hash = 0;
    std::apply(
        [&](auto... part) {
            ((hash = XXH3_64bits_withSeed(part.data(), part.size_bytes(), hash)), ...);
        },
        parts_of(header, run));
    return hash;
}

json to_json(const Body& body) {
    return {body.centre.x, body.centre.y, body.centre.z, body.radius};
}

Body body_from(const json& numbers) {
    const auto [x, y, z, radius] = numbers.get<std::array<double, 4>>();
    return {{x, y, z}, radius};
}

std::string header_of(const SavedRun& run) {
    const Moment& moment = run.moment;
    json kinds = json::array();
    for (const Kind& kind : moment.kinds) {
        kinds.push_back({kind.radius, kind.inverse_mass});
    }
    return json{{"written_by", "tumble " TUMBLE_VERSION},
                {"script", scene_text(run.script)},
                {"frame", moment.frame},
                {"step_in_frame", moment.step_in_frame},
                {"steps", moment.steps},
                {"kinds", kinds},
                {"ball", to_json(moment.ball)},
                {"tool", to_json(moment.tool)}}
        .dump();
}

void read_header(const json& header, SavedRun& run) {
    run.script = load_scene({"its scene", header.at("script").get<std::string>(), {}});
    Moment& moment = run.moment;
    moment.frame = header.at("frame");
    moment.step_in_frame = header.at("step_in_frame");
    moment.steps = header.at("steps");
    moment.ball = body_from(header.at("ball"));
    moment.tool = body_from(header.at("tool"));
    for (const json& kind : header.at("kinds")) {
        run.particles.kinds.push_back({kind.at(0), kind.at(1)});
    }
    moment.kinds = run.particles.kinds;
    moment.particles = run.particles.size();
    moment.scene = without_events(run.script);
    play_events(run.script, moment);
}

/// A file may have the right checksum and still not be ours, and kernels trust these values.
bool is_consistent(const SavedRun& run) {
    const Particles& particles = run.particles;
    const glm::dvec3 extent = run.script.domain.max - run.script.domain.min;
    const double largest = 0.5001 * std::min({extent.x, extent.y, extent.z});
    std::vector<bool> seen(particles.size());
    for (uint32_t slot = 0; slot < particles.size(); ++slot) {
        const auto [point, kind] = particles.places[slot];
        const auto [velocity, id] = particles.motions[slot];
        if (kind >= particles.kinds.size() || id >= seen.size() || seen[id] ||
            glm::clamp(point, -half_span, half_span) != point ||
            !std::isfinite(glm::length(velocity)) ||
            run.origins[slot].material >= run.script.materials.size()) {
            return false;
        }
        seen[id] = true;
    }
    return particles.kinds.size() <= max_fills &&
           std::ranges::all_of(particles.kinds, [&](Kind it) {
               return it.radius > 0 && it.radius <= largest && it.inverse_mass > 0;
           });
}

SavedRun read_run(std::istream& file, uint64_t file_bytes) {
    const auto read = [&](auto part) {
        file.read(reinterpret_cast<char*>(part.data()),
                  static_cast<std::streamsize>(part.size_bytes()));
    };
    Preamble preamble{};
    read(std::span(&preamble, 1));
    if (preamble.magic != magic) {
        throw InputError("not a Tumble checkpoint");
    }
    if (file && preamble.format != checkpoint_format) {
        throw InputError(
            std::format("checkpoint format {} is from a newer version; this one reads format {}",
                        preamble.format, checkpoint_format));
    }
    if (!file || preamble.header_bytes > file_bytes ||
        sizeof(Preamble) + preamble.header_bytes + preamble.particles * bytes_per_particle !=
            file_bytes) {
        throw InputError("the checkpoint is damaged: it is cut short or padded");
    }
    SavedRun run;
    std::string header(preamble.header_bytes, '\0');
    run.particles.places.resize(preamble.particles);
    run.particles.motions.resize(preamble.particles);
    run.origins.resize(preamble.particles);
    std::apply([&](auto... part) { (read(part), ...); }, parts_of(header, run));
    if (!file || checksum_of(header, run) != preamble.checksum) {
        throw InputError("the checkpoint is damaged: its checksum does not match");
    }
    try {
        read_header(json::parse(header), run);
    } catch (const json::exception& error) {
        throw InputError(std::format("the checkpoint is damaged: {}", error.what()));
    }
    if (!is_consistent(run)) {
        throw InputError("the checkpoint is damaged: its particles do not fit its scene");
    }
    return run;
}

} // namespace

void write_checkpoint(const fs::path& path, const SavedRun& run) {
    const std::string header = header_of(run);
    const Preamble preamble{magic, checkpoint_format, run.particles.size(), header.size(),
                            checksum_of(header, run)};
    write_file(path, [&](std::ostream& file) {
        const auto write = [&](auto part) {
            file.write(reinterpret_cast<const char*>(part.data()),
                       static_cast<std::streamsize>(part.size_bytes()));
        };
        write(std::span(&preamble, 1));
        std::apply([&](auto... part) { (write(part), ...); }, parts_of(header, run));
    });
}

SavedRun read_checkpoint(const fs::path& path) {
    std::error_code error;
    const uint64_t bytes = fs::file_size(path, error);
    std::ifstream file(path, std::ios::binary);
    if (error || !file) {
        throw InputError(std::format("cannot read {}: {}", path.string(),
                                     error ? error.message() : "no access"));
    }
    try {
        return read_run(file, bytes);
    } catch (const InputError& problem) {
        throw InputError(std::format("{}: {}", path.string(), problem.what()));
    }
}

} // namespace tumble
