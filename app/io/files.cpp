#include "app/io/files.hpp"

#include "sim/errors.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <format>
#include <fstream>
#include <random>

namespace tumble {
namespace {

std::string last_error() { return std::generic_category().message(errno != 0 ? errno : EIO); }

/// A device or a pipe, such as /dev/stdout, which must be written rather than replaced.
bool is_stream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(fs::status(path, ignored));
}

/// Follows links, so that a link stays a link.
fs::path real_path(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : real;
}

/// A unique name beside the target. Whatever still has that name is removed with this object.
class Draft {
public:
    explicit Draft(const fs::path& target)
        : path_(target.parent_path() / std::format(".tumble-{:08x}.part", std::random_device()())) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }
    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

} // namespace

std::string read_file(const fs::path& path, size_t limit) {
    errno = 0;
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1U << 16U> block{};
    while (file && bytes.size() <= limit) {
        file.read(block.data(), block.size());
        bytes.append(block.data(), file.gcount());
    }
    if (bytes.size() > limit) {
        throw InputError(std::format("{}: larger than the limit of {} MiB", path.string(), limit >> 20U));
    }
    if (!file.eof()) {
        throw InputError(std::format("cannot read {}: {}", path.string(), last_error()));
    }
    return bytes;
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    const auto write_to = [&](const fs::path& where) {
        errno = 0;
        std::ofstream file(where, std::ios::binary);
        if (file) {
            write(file);
            file.close();
        }
        if (!file) {
            throw RunError(std::format("cannot write {}: {}", path.string(), last_error()));
        }
    };
    if (is_stream(path)) {
        write_to(path);
        return;
    }
    const fs::path target = real_path(path);
    const Draft draft(target);
    write_to(draft.path());
    std::error_code error;
    if (const fs::file_status old = fs::status(target, error); fs::is_regular_file(old)) {
        fs::permissions(draft.path(), old.permissions(), error);
    }
    fs::rename(draft.path(), target, error);
    if (error) {
        throw RunError(std::format("cannot write {}: {}", path.string(), error.message()));
    }
}

void write_file(const fs::path& path, std::string_view bytes) {
    write_file(path, [&](std::ostream& file) { file << bytes; });
}

void prepare_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw InputError(std::format("cannot make the folder {}: {}", folder.string(), error.message()));
    }
    const Draft probe(folder / "probe");
    errno = 0;
    if (!std::ofstream(probe.path())) {
        throw InputError(std::format("cannot write in {}: {}", folder.string(), last_error()));
    }
}

void prepare_output(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored) || !path.has_filename()) {
        throw InputError(std::format("{} is a folder; name a file", path.string()));
    }
    if (!is_stream(path)) {
        prepare_folder(real_path(path).parent_path());
    }
}

bool same_file(const fs::path& a, const fs::path& b) {
    return !is_stream(a) && real_path(a) == real_path(b);
}

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension;
}

} // namespace tumble
