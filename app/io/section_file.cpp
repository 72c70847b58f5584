#include "app/io/section_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <format>

namespace tumble {
namespace {

static_assert(std::endian::native == std::endian::little,
              "the arrays are stored as they are in memory");

struct Preamble {
    std::array<char, 8> magic;
    uint64_t format;
    uint64_t header_bytes;
    uint64_t checksum; ///< Of all that follows.
};

} // namespace

void write_sections(const fs::path& path, nlohmann::json header, const Sections& sections) {
    std::vector<std::span<const std::byte>> parts(1);
    header["sections"] = nlohmann::json::array();
    for (const auto& [name, bytes] : sections) {
        if (!bytes.empty()) {
            header["sections"].push_back({name, bytes.size()});
            parts.push_back(bytes);
        }
    }
    const std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    parts[0] = std::as_bytes(std::span(text));

    XXH3_state_t hash{};
    XXH3_64bits_reset(&hash);
    for (const auto part : parts) {
        XXH3_64bits_update(&hash, part.data(), part.size());
    }
    Preamble preamble{{}, checkpoint_format, text.size(), XXH3_64bits_digest(&hash)};
    std::ranges::copy(checkpoint_magic, preamble.magic.begin());
    parts.insert(parts.begin(), std::as_bytes(std::span(&preamble, 1)));
    write_file(path, [&](std::ostream& file) {
        for (const auto part : parts) {
            file.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
        }
    });
}

SectionFile::SectionFile(const fs::path& path) {
    const auto refuse = [&](const std::string& problem) {
        throw InputError(std::format("{}: {}", path.string(), problem));
    };
    Preamble preamble{};
    const std::string head = read_head(path, sizeof(preamble));
    std::memcpy(&preamble, head.data(), head.size());
    if (!head.starts_with(checkpoint_magic)) {
        refuse("not a Tumble checkpoint");
    }
    if (preamble.format > checkpoint_format) {
        refuse(std::format("checkpoint format {} is from a newer version; this one reads format {}",
                           preamble.format, checkpoint_format));
    }
    bytes_ = read_file(path, size_t{1} << 40U);
    std::string_view rest = std::string_view(bytes_).substr(head.size());
    if (preamble.format == 0 || preamble.header_bytes > rest.size() ||
        XXH3_64bits(std::to_address(rest.begin()), rest.size()) != preamble.checksum) {
        refuse("the checkpoint is damaged: it is cut short, or its checksum does not match");
    }
    header_ = nlohmann::json::parse(rest.substr(0, preamble.header_bytes));
    rest.remove_prefix(preamble.header_bytes);
    for (const nlohmann::json& section : header_.at("sections")) {
        const auto bytes = count_from<uint64_t>(section.at(1));
        if (bytes > rest.size()) {
            refuse("the checkpoint is damaged: a section runs past its end");
        }
        sections_[section.at(0)] = std::as_bytes(std::span(rest.substr(0, bytes)));
        rest.remove_prefix(bytes);
    }
}

} // namespace tumble
