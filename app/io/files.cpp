#include "app/io/files.hpp"

#include "sim/errors.hpp"

#include <algorithm>
#include <cerrno>
#include <format>
#include <fstream>
#include <random>

#if __has_include(<unistd.h>)
#include <fcntl.h>
#include <unistd.h>
#endif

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

/// Without this, a power cut soon after the rename could leave an empty file under the old name.
bool flush_to_disk([[maybe_unused]] const fs::path& path) {
#if __has_include(<unistd.h>)
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const bool flushed = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
    close(file);
    return flushed;
#else
    return true;
#endif
}

} // namespace

Draft::Draft(const fs::path& target)
    : target_(real_path(target)),
      path_(target_.parent_path() /
            std::format(".tumble-{:08x}{}", std::random_device()(), target.extension().string())) {}

Draft::~Draft() {
    std::error_code ignored;
    fs::remove(path_, ignored);
}

void Draft::commit() const {
    std::error_code error;
    // A new file has nothing to lose, and captures write thousands.
    if (const fs::file_status old = fs::status(target_, error); fs::is_regular_file(old)) {
        if (!flush_to_disk(path_)) {
            throw RunError(std::format("cannot write {}: {}", target_.string(), last_error()));
        }
        fs::permissions(path_, old.permissions(), error);
    }
    fs::rename(path_, target_, error);
    if (error) {
        throw RunError(std::format("cannot write {}: {}", target_.string(), error.message()));
    }
}

std::string read_head(const fs::path& path, size_t count) {
    std::error_code unknown;
    const uintmax_t size = fs::file_size(path, unknown);
    errno = 0;
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    // One byte more than a file of known size has, so that the first read finds its end.
    for (size_t block = unknown ? 65536 : size + 1; file && bytes.size() < count;) {
        const size_t before = bytes.size();
        bytes.resize(before + std::min(block, count - before));
        file.read(&bytes[before], static_cast<std::streamsize>(bytes.size() - before));
        bytes.resize(before + file.gcount());
        block = 65536;
    }
    if (!file && !file.eof()) {
        throw InputError(std::format("cannot read {}: {}", path.string(), last_error()));
    }
    return bytes;
}

std::string read_file(const fs::path& path, size_t limit) {
    std::error_code unknown;
    const bool too_large = fs::file_size(path, unknown) > limit && !unknown;
    std::string bytes = too_large ? "" : read_head(path, limit + 1);
    if (too_large || bytes.size() > limit) {
        throw InputError(
            std::format("{}: larger than the limit of {} MiB", path.string(), limit >> 20U));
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
    const Draft draft(path);
    write_to(draft.path());
    draft.commit();
}

void write_file(const fs::path& path, std::string_view bytes) {
    write_file(path, [&](std::ostream& file) { file << bytes; });
}

void prepare_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) {
        throw InputError(
            std::format("cannot make the folder {}: {}", folder.string(), error.message()));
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
