// Reading a whole file, and writing one so that a failure never harms what was there.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace tumble {

namespace fs = std::filesystem;

/// Throws `InputError` if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const fs::path& path, size_t limit);

/// Up to `count` bytes from its start. Throws `InputError`.
std::string read_head(const fs::path& path, size_t count);

/// A unique name beside a file, to write to first. If never committed, it is removed.
class Draft {
public:
    explicit Draft(const fs::path& target);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    /// It has the target's extension.
    [[nodiscard]] const fs::path& path() const { return path_; }
    /// Puts the draft in the target's place. Throws `RunError`.
    void commit() const;

private:
    fs::path target_;
    fs::path path_;
};

/// Writes beside the target and renames. Throws `RunError`.
void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write);
void write_file(const fs::path& path, std::string_view bytes);

/// Makes the folder if need be. Throws `InputError`.
void prepare_folder(const fs::path& folder);

/// Makes the file's folder, and refuses with `InputError` now what would fail after a long run.
void prepare_output(const fs::path& path);

bool same_file(const fs::path& a, const fs::path& b);

/// With its dot, in lower case.
std::string extension_of(const fs::path& path);

} // namespace tumble
