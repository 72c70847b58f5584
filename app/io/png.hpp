// PNG files, through libpng.
#pragma once

#include "app/io/files.hpp"
#include "render/image.hpp"

namespace tumble {

/// Any kind of PNG; transparency is laid over black. Throws `InputError`.
render::Image read_png(const fs::path& path);

/// The bytes of an RGB file. Favours speed over size.
std::string encode_png(const render::Image& image);

inline void write_png(const fs::path& path, const render::Image& image) {
    write_file(path, encode_png(image));
}

} // namespace tumble
