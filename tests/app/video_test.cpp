// --video, with a stand-in for ffmpeg that keeps what it is given, and with the real one if there
// is one.
#ifdef __unix__

#include "app/io/png.hpp"
#include "tests/support/program.hpp"

#include <cstring>
#include <format>

namespace tumble {
namespace {

class VideoOption : public testing::Test {
protected:
    ~VideoOption() override { setenv("PATH", path_.c_str(), 1); }

    void use_ffmpeg(const std::string& script) {
        fs::permissions(folder_.write("ffmpeg", "#!/bin/sh\n" + script), fs::perms::owner_all);
        setenv("PATH", (folder_ / ":" + path_).c_str(), 1);
    }

    Outcome film(const std::string& name) {
        return run_tumble({"run", "demo", "--set", "particles.0.count=200", "--set",
                           "look.quality=low", "--frames", "40", "--size", "161x91", "--video",
                           folder_ / name, "--capture", folder_ / "frames"});
    }

    ScratchFolder folder_;
    std::string path_ = std::getenv("PATH");
};

TEST_F(VideoOption, FramesArriveInOrderAndTheNameIsNeverACommand) {
    use_ffmpeg(R"(for last; do :; done; cat > "${last#file:}")");
    const std::string name = "-$(touch x); 'a'.mp4";
    ASSERT_EQ(film(name).code, 0);
    const std::string stream = folder_.read(name);
    constexpr size_t frame_bytes = size_t{4} * 161 * 91;
    ASSERT_EQ(stream.size(), 41 * frame_bytes);
    for (const int frame : {0, 17, 40}) {
        const render::Image image =
            read_png(folder_ / std::format("frames/frame_{:05}.png", frame));
        EXPECT_EQ(std::memcmp(image.pixels.data(), &stream[frame * frame_bytes], frame_bytes), 0)
            << frame;
    }
}

TEST_F(VideoOption, AFailingFfmpegGivesCodeThreeAndKeepsTheOldFilm) {
    use_ffmpeg("exit 1");
    folder_.write("film.mp4", "precious");
    EXPECT_EQ(film("film.mp4").code, 3);
    EXPECT_EQ(folder_.read("film.mp4"), "precious");
}

TEST_F(VideoOption, AMissingFfmpegIsNamed) {
    setenv("PATH", (folder_ / "").c_str(), 1);
    const Outcome outcome = film("film.mp4");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_TRUE(contains(outcome.err, "needs ffmpeg on the PATH"));
}

TEST_F(VideoOption, TheRealFfmpegWritesAnMp4OfOddSize) {
    const Outcome outcome = film("film.mp4");
    if (contains(outcome.err, "needs ffmpeg on the PATH")) {
        GTEST_SKIP() << "ffmpeg is not installed";
    }
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(folder_.read("film.mp4").substr(4, 4), "ftyp");
}

} // namespace
} // namespace tumble

#endif
