#include "app/io/png.hpp"

#include "render/renderer.hpp"
#include "sim/errors.hpp"

#include <png.h>

#include <algorithm>
#include <format>

namespace tumble {
namespace {

struct Png : png_image {
    Png() : png_image{} { version = PNG_IMAGE_VERSION; }
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;
    ~Png() { png_image_free(this); }
};

} // namespace

render::Image read_png(const fs::path& path) {
    const std::string bytes = read_file(path, size_t{1} << 29U);
    Png png;
    const auto check = [&](int succeeded) {
        if (succeeded == 0) {
            throw InputError(std::format("{}: not a readable PNG file ({})", path.string(),
                                         bytes.empty() ? "it is empty" : png.message));
        }
    };
    check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
    if (std::max(png.width, png.height) > render::max_picture_side) {
        throw InputError(std::format("{}: {}x{} pixels is past the limit of {} a side",
                                     path.string(), png.width, png.height,
                                     render::max_picture_side));
    }
    png.format = PNG_FORMAT_RGB;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    render::Image image({png.width, png.height});
    std::vector<glm::u8vec3> colours(image.pixels.size(), glm::u8vec3(0));
    check(png_image_finish_read(&png, nullptr, colours.data(), 0, nullptr));
    std::ranges::transform(colours, image.pixels.begin(),
                           [](glm::u8vec3 colour) { return glm::u8vec4(colour, 255); });
    return image;
}

std::string encode_png(const render::Image& image) {
    const std::vector<glm::u8vec3> colours(image.pixels.begin(), image.pixels.end());
    Png png;
    png.width = image.size.x;
    png.height = image.size.y;
    png.format = PNG_FORMAT_RGB;
    png.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, colours.data(), 0, nullptr) == 0) {
        throw RunError(std::format("cannot encode a PNG: {}", png.message));
    }
    bytes.resize(size);
    return bytes;
}

} // namespace tumble
