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
