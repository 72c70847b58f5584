// The container of a checkpoint: a JSON header and named arrays, under one checksum.
#pragma once

#include "app/io/files.hpp"
#include "sim/errors.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <map>
#include <span>
#include <utility>

namespace tumble {

constexpr std::string_view checkpoint_magic = "TUMBLE\r\n";
constexpr uint32_t checkpoint_format = 1;

using Sections = std::map<std::string, std::span<const std::byte>>;

/// Throws `RunError`.
void write_sections(const fs::path& path, nlohmann::json header, const Sections& sections);

class SectionFile {
public:
    /// Throws `InputError` with what is wrong, or `nlohmann::json::exception`.
    explicit SectionFile(const fs::path& path);

    [[nodiscard]] const nlohmann::json& header() const { return header_; }
    [[nodiscard]] const Sections& sections() const { return sections_; }

    /// Empty if there is no such section.
    template <class T> void read(const std::string& name, std::vector<T>& values) const {
        const auto found = sections_.find(name);
        values.resize(found != sections_.end() ? found->second.size() / sizeof(T) : 0);
        if (!values.empty()) {
            std::memcpy(static_cast<void*>(values.data()), found->second.data(),
                        values.size() * sizeof(T));
        }
    }

private:
    std::string bytes_;
    nlohmann::json header_;
    Sections sections_;
};

/// The library would cast any number, however large or negative. Throws
/// `nlohmann::json::exception`.
template <class Count> Count count_from(const nlohmann::json& number) {
    if (!number.is_number_unsigned() || !std::in_range<Count>(number.get<uint64_t>())) {
        throw nlohmann::json::out_of_range::create(406, "a count is out of range", &number);
    }
    return number.get<Count>();
}

} // namespace tumble
