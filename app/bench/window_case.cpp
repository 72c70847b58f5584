// The `window` case: what the panels, the timeline and the worker thread add to a frame.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/frame/shot.hpp"
#include "app/gui/interface.hpp"
#include "app/io/scene_text.hpp"
#include "sim/errors.hpp"
#include "sim/measure.hpp"

namespace tumble {

BenchResult bench_window(const BenchSetup& setup) {
    return time_window(setup.platform, setup.sort,
                       {{"pile", scene_text(pile_scene(setup.particles, 1).value()), {}}, {}}, 100);
}

BenchResult time_window(Platform& platform, SortChoice sort, Document document, uint32_t frames) {
    constexpr glm::ivec2 size(1920, 1080);
    Workbench bench(platform, std::move(document), sort);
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
        if (bench.notice && bench.notice->is_error) {
            throw RunError(bench.notice->text);
        }
        interface.draw(framebuffer.id(), 1);
    };
    interface.draw(framebuffer.id(), 1);
    ImGui::GetIO().UserData = nullptr; // As in a real window.
    const auto time_frames = [&](FrameLoop& loop, const auto& frame) {
        const auto run = [&](uint32_t count) {
            for (uint32_t done = 0; done < count; ++done) {
                frame();
            }
            loop.finish();
        };
        run(std::max(frames / 10, 2U)); // The first two pictures set up the renderer.
        return wall_microseconds([&] { run(frames); }) / frames;
    };
    BenchResult result{{"us", time_frames(player.loop(), in_window)}};

    FrameLoop loop(platform, bench.document().scene(), sort);
    render::Renderer renderer;
    const glm::ivec2 picture = landmarks.at("picture").size();
    const auto headless = [&] {
        loop.advance();
        loop.draw(renderer, shot_of(player.scene(), loop.facts(), picture, Quality::low));
    };
    result["headless_us"] = time_frames(loop, headless);
    result["check"] =
        state_hash(player.settle().download()) == state_hash(loop.simulation().download());
    result["particles"] = loop.simulation().size();
    result["reset_us"] = wall_microseconds([&] {
        bench.restart();
        interface.draw(framebuffer.id(), 1);
        player.loop().finish();
    });
    return result;
}

} // namespace tumble
