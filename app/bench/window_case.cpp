// The `window` case: what the panels, the timeline and the worker thread add to a frame.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/frame/shot.hpp"
#include "app/gui/interface.hpp"
#include "app/io/scene_text.hpp"
#include "sim/measure.hpp"

namespace tumble {
namespace {

constexpr uint32_t warm_up = 10;
constexpr uint32_t timed_frames = 100;

} // namespace

BenchResult bench_window(const BenchSetup& setup) {
    constexpr glm::ivec2 size(1920, 1080);
    Workbench bench(setup.platform,
                    {{"pile", scene_text(pile_scene(setup.particles, 1).value()), {}}, {}},
                    setup.sort);
    Preferences preferences;
    preferences.quality = Quality::low;
    Interface interface(bench, preferences);
    Landmarks landmarks;
    ImGui::GetIO().UserData = &landmarks;
    ImGui::GetIO().DisplaySize = to_imgui(size);
    const render::Texture screen(size, GL_RGBA8);
    const render::Framebuffer framebuffer(screen);
    Player& player = bench.player();
    player.playback.set_paused(true);
    const auto in_window = [&] {
        player.playback.step_once();
        bench.update(1.0 / 60, Worker::Clock::now() + std::chrono::minutes(1));
        interface.draw(framebuffer.id(), 1);
    };
    time_steps(player.loop(), warm_up, in_window);
    BenchResult result{{"us", time_steps(player.loop(), timed_frames, in_window)}};

    FrameLoop loop(setup.platform, player.scene(), setup.sort);
    render::Renderer renderer;
    const glm::ivec2 picture = landmarks.at("picture").size();
    const auto headless = [&] {
        loop.advance();
        loop.draw(renderer, shot_of(player.scene(), loop.facts(), picture, Quality::low));
    };
    time_steps(loop, warm_up, headless);
    result["headless_us"] = time_steps(loop, timed_frames, headless);
    result["check"] =
        state_hash(player.settle().download()) == state_hash(loop.simulation().download());
    result["reset_us"] = wall_microseconds([&] {
        bench.restart();
        interface.draw(framebuffer.id(), 1);
        player.loop().finish();
    });
    return result;
}

} // namespace tumble
