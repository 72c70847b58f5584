#include "app/io/video.hpp"

#include "sim/errors.hpp"

#include <csignal>
#include <format>

namespace tumble {

Video::Video(const fs::path& path, glm::ivec2 size, double frame_time,
             std::function<bool()> is_stopping)
    : is_stopping_(std::move(is_stopping)), draft_(path) {
#ifdef SIGPIPE
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); // If ffmpeg quits, a write should fail.
#endif
    // Real time where players can show it.
    const double rate = 1 / frame_time >= 10 && 1 / frame_time <= 120 ? 1 / frame_time : 60;
    std::vector<std::string> arguments{"ffmpeg",
                                       "-loglevel",
                                       "error",
                                       "-f",
                                       "rawvideo",
                                       "-pixel_format",
                                       "rgba",
                                       "-video_size",
                                       std::format("{}x{}", size.x, size.y),
                                       "-framerate",
                                       std::format("{:.6g}", rate),
                                       "-i",
                                       "pipe:0"};
    if (extension_of(path) != ".gif") {
        // Most players need 4:2:0, and that needs even sides.
        arguments.insert(arguments.end(),
                         {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p"});
    }
    // The prefix keeps any name from reading as an option or an address.
    arguments.push_back("file:" + draft_.path().string());

    reproc::options options;
    options.redirect.out.type = reproc::redirect::discard;
    options.redirect.err.type = reproc::redirect::parent;
    options.stop.first = {reproc::stop::kill, reproc::infinite};
    if (const std::error_code error = ffmpeg_.start(arguments, options)) {
        throw InputError(std::format(
            "--video needs ffmpeg on the PATH ({}); install it, or write PNG files with --capture",
            error.message()));
    }
}

void Video::add(const render::Image& image) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(image.pixels.data());
    for (size_t left = 4 * image.pixels.size(); left > 0 && !ended_;) {
        const auto [written, error] = ffmpeg_.write(bytes, left);
        if (error && error != std::errc::interrupted) {
            end();
            return;
        }
        bytes += error ? 0 : written;
        left -= error ? 0 : written;
    }
}

void Video::end() {
    // Ctrl-C reaches ffmpeg too. It then completes the file with the frames that it has.
    constexpr int interrupted = 255;
    const std::error_code closing = ffmpeg_.close(reproc::stream::in);
    if (const auto [status, error] = ffmpeg_.wait(reproc::infinite);
        closing || error || (status != 0 && !(status == interrupted && is_stopping_()))) {
        throw RunError("ffmpeg failed; its message is above");
    }
    ended_ = true;
}

void Video::finish() {
    if (!ended_) {
        end();
    }
    draft_.commit();
}

} // namespace tumble
