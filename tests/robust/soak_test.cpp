// Memory stays flat however long the program is used.
#include "tests/support/backends.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

#include <malloc.h>

#ifdef __SANITIZE_ADDRESS__
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer's name.
extern "C" size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace tumble {
namespace {

ON_EACH_BACKEND(Soak);

/// On the heap, where a software driver keeps OpenGL's memory too, and on the device.
glm::dvec2 bytes_in_use(const Device& device) {
#ifdef __SANITIZE_ADDRESS__
    const auto heap = static_cast<double>(__sanitizer_get_current_allocated_bytes());
#else
    const struct mallinfo counts = mallinfo(); // NOLINT(concurrency-mt-unsafe)
    const double heap = 1.0 * counts.uordblks + counts.hblkhd;
#endif
    return {heap, device.usage().bytes_in_use};
}

TEST_P(Soak, AThousandResetsSceneSwitchesAndResizes) {
    const fs::path stored = project_folder() / "tests/formats";
    Driver driver(GetParam(), read_scene(stored / "1-spheres/scene.toml"), {320, 240});
    const auto use = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            driver.bench.open_file(stored /
                                   std::array{"1-spheres", "1-grains", "1-liquid"}.at(round % 3) /
                                   "scene.toml");
            driver.bench.restart();
            Driver::io().DisplaySize = {320.0F - static_cast<float>(round % 7), 240};
            driver.play_to(1);
        }
        EXPECT_EQ(driver.notice(), "");
        return bytes_in_use(*driver.bench.platform().device);
    };
    const glm::dvec2 before = use(126);
    glm::dvec2 after = before;
    double largest_rise = 0;
    for (int stretch = 0; stretch < 8; ++stretch) {
        const double last = after.x;
        after = use(126);
        largest_rise = std::max(largest_rise, after.x - last);
    }
    // Mesa takes a second buffer of 1 MiB when its first is full, and no more after that.
    EXPECT_LT(largest_rise, 1.1e6);
    EXPECT_LT(after.x - before.x - largest_rise, 1e5);
    EXPECT_EQ(after.y, before.y);
}

TEST_P(Soak, AHundredThousandFramesOfBirthsAndDeaths) {
    Platform platform = open_platform({{.backend = GetParam()}, {}}, nullptr);
    FrameLoop loop(platform, scene_from(R"(
        simulation = { frame_time = 0.002 }
        domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.4], boundary = ['wall', 'wall', 'open'] }
        spheres.stiffness = 100
        emitter = [{ radius = 0.02, box.min = [0.2, 0.2, 0.3], count_rate = 50, velocity = [0, 0, -1] }]
        gauge = [{ measure = 'mass' }])"));
    const auto use = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            loop.advance();
        }
        return bytes_in_use(*platform.device);
    };
    const glm::dvec2 before = use(2000);
    const glm::dvec2 after = use(100'000);
    EXPECT_GT(loop.simulation().moment().departures.left, 10'000U);
    EXPECT_LT(after.x - before.x, 2e5);
    EXPECT_EQ(after.y, before.y);
}

} // namespace
} // namespace tumble
