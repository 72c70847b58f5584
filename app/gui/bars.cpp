#include "app/gui/bars.hpp"

#include <format>

namespace tumble {
namespace {

void gap() { ImGui::SameLine(0, em(1.4F)); }

void draw_pace(Playback& playback) {
    int pace = static_cast<int>(playback.pace);
    ImGui::SetNextItemWidth(em(7.6F));
    if (ImGui::Combo("##pace", &pace, "Real time\0Slow motion\0Unlimited\0")) {
        playback.pace = static_cast<Pace>(pace);
    }
    tooltip("How fast frames are played. It never changes the results.");
    if (playback.pace == Pace::slow_motion) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(6));
        ImGui::SliderFloat("##slow", &playback.slow_factor, 0.005F, 1, "%.2g×",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    }
}

/// The last snapshot that is not after this frame.
size_t snapshot_at(const Timeline& timeline, int64_t frame) {
    size_t snapshot = 0;
    while (snapshot + 1 < timeline.size() && timeline.frame_of(snapshot + 1) <= frame) {
        ++snapshot;
    }
    return snapshot;
}

} // namespace

void toggle_recording(Workbench& bench) {
    if (bench.recording()) {
        bench.stop_recording();
    } else {
        bench.start_recording();
    }
}

void draw_toolbar(Workbench& bench, MouseTool& tool) {
    Playback& playback = bench.player().playback;
    if (button(playback.paused() ? "Play" : "Pause", "Space", playback.paused(), em(4))) {
        playback.set_paused(!playback.paused());
    }
    ImGui::SameLine();
    if (button("Step", "One frame (Right)")) {
        playback.step_once();
    }
    ImGui::SameLine();
    if (button("Reset", "Start again with the current parameters (R)")) {
        bench.restart();
    }
    ImGui::SameLine();
    draw_pace(playback);
    gap();
    constexpr auto help = std::to_array<std::string_view>(
        {"Drag to orbit or to move the ball; click to inspect a sphere (1)",
         "Drag to lift a handful (2)", "Drag to push spheres away (3)", "Drag to swirl spheres (4)",
         "Click to drop a ball of new spheres (5)",
         "Drag the handle of a wall, an emitter, a sink or a gauge (6)"});
    for (size_t i = 0; i < help.size(); ++i) {
        const auto it = static_cast<MouseTool>(i);
        if (button(std::string(name_of(it)).c_str(), help[i], it == tool)) {
            tool = it;
        }
        ImGui::SameLine(0, em(0.15F));
    }
    gap();
    if (button(bench.recording() ? "Stop recording" : "Record",
               "Restart, and write what you do into the scene as events that `tumble run` replays "
               "(Ctrl+R)",
               bench.recording())) {
        toggle_recording(bench);
    }
    if (const Scene& scene = bench.player().scene(); scene.simulation.model == Model::liquid) {
        gap();
        for (const std::string view : {"Surface", "pressure", "speed"}) {
            const bool shown =
                scene.look.surface ? view == "Surface" : view == name_of(scene.look.colour_by);
            if (button(view.c_str(),
                       view == "Surface" ? "Draw the liquid's surface"
                                         : "Draw its particles, coloured by this",
                       shown)) {
                bench.edit(view == "Surface"
                               ? Changes{{"look.surface", true}}
                               : Changes{{"look.surface", false}, {"look.colour_by", view}});
            }
            ImGui::SameLine(0, em(0.15F));
        }
    }
    if (bench.making_test()) {
        gap();
        text("Making the test…", colours::changed);
    }
}

void step_back(Workbench& bench) {
    Player& player = bench.player();
    bench.attempt([&] {
        player.scrub_to(snapshot_at(player.timeline(), int64_t{player.facts().frame} - 1));
    });
}

void draw_timeline(Workbench& bench) {
    Player& player = bench.player();
    Timeline& timeline = player.timeline();
    const size_t shown = snapshot_at(timeline, player.facts().frame);
    int wanted = static_cast<int>(shown);
    const std::string label =
        std::format("t = {:.3f} s, frame {}", player.facts().time, player.facts().frame);
    ImGui::SetNextItemWidth(-em(5.6F));
    ImGui::SliderInt("##timeline", &wanted, 0, std::max(static_cast<int>(timeline.size()) - 1, 1),
                     label.c_str(), ImGuiSliderFlags_NoInput);
    landmark("timeline");
    if (ImGui::IsItemActive()) {
        const size_t snapshot = std::min<size_t>(wanted, timeline.size() - 1);
        if (snapshot != shown || !player.playback.paused()) {
            bench.attempt([&] { player.scrub_to(snapshot); });
        }
    } else {
        tooltip("Drag back through recent frames. Change anything, then play to go on from there.");
    }
    ImGui::SameLine();
    int budget = static_cast<int>(timeline.budget() >> 20U);
    ImGui::SetNextItemWidth(-1);
    if (ImGui::DragInt("##budget", &budget, 8, 0, 65536, "%d MiB", ImGuiSliderFlags_AlwaysClamp)) {
        timeline.set_budget(static_cast<uint64_t>(budget) << 20U);
    }
    tooltip("Memory for the timeline's snapshots");
}

void StatusBar::draw(Workbench& bench, size_t picture_bytes) {
    const Player& player = bench.player();
    ++pictures_;
    since_ += ImGui::GetIO().DeltaTime;
    if (since_ > 0.5) {
        picture_rate_ = std::exchange(pictures_, 0) / since_;
        pace_ = (player.seconds_simulated() -
                 std::exchange(simulated_before_, player.seconds_simulated())) /
                since_;
        since_ = 0;
    }
    const Platform& platform = bench.platform();
    text(std::format("{}, transfer = {}", platform.device->name(), name_of(platform.transfer)),
         platform.transfer == TransferKind::interop ? colours::good : colours::changed);
    tooltip(std::format("Drawn by {}. {}", platform.context->info().renderer, platform.advice));
    const FrameFacts& facts = player.facts();
    for (const std::string& figure :
         {with_commas(facts.particles) + " particles",
          std::format("{} steps a frame", facts.steps_per_frame),
          std::format("{:.2f} simulated s per s", pace_),
          std::format("{:.0f} pictures per s", picture_rate_),
          with_commas((player.device_bytes() + picture_bytes) >> 20U) + " MiB in use"}) {
        gap();
        dim_text(figure);
    }
}

} // namespace tumble
