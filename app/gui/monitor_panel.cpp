#include "app/gui/monitor_panel.hpp"

#include "app/gui/widgets.hpp"
#include "app/workbench/counts.hpp"

#include <implot.h>

#include <format>

namespace tumble {
namespace {

constexpr int shown_samples = 240;

/// The latest samples, ending at x = 0.
void plot_line(const char* name, const Series& series, ImU32 colour, float weight = 1) {
    struct Tail {
        const Series* series;
        int length;
    } tail{&series, std::min(static_cast<int>(series.size()), shown_samples)};
    ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(colour), weight * em(1.0F / 15));
    ImPlot::PlotLineG(
        name,
        [](int i, void* data) {
            const Tail& it = *static_cast<Tail*>(data);
            return ImPlotPoint(i + 1 - it.length, (*it.series)[it.series->size() - it.length + i]);
        },
        &tail, tail.length);
}

/// Pair it with `end_plot` if it returns true. An empty range fits the data.
bool begin_plot(const char* name, float height, bool labelled, Range range = {}) {
    ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2(0, labelled ? em(0.4F) : 0));
    ImPlot::PushStyleVar(ImPlotStyleVar_FitPadding, ImVec2(0, 0.2F));
    ImPlot::PushStyleVar(ImPlotStyleVar_PlotBorderSize, 0.0F);
    if (!ImPlot::BeginPlot(name, {-1, height},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame)) {
        ImPlot::PopStyleVar(3);
        return false;
    }
    const bool fixed = range.max > range.min;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations,
                      (labelled ? ImPlotAxisFlags_NoTickMarks : ImPlotAxisFlags_NoDecorations) |
                          (fixed ? 0 : ImPlotAxisFlags_AutoFit));
    ImPlot::SetupAxisLimits(ImAxis_X1, 1 - shown_samples, 0, ImPlotCond_Always);
    if (fixed) {
        ImPlot::SetupAxisLimits(ImAxis_Y1, range.min, range.max, ImPlotCond_Always);
    }
    return true;
}

void end_plot() {
    ImPlot::EndPlot();
    ImPlot::PopStyleVar(3);
}

std::string microseconds(double time) {
    return time < 100 ? std::format("{:.1f}", time) : with_commas(std::llround(time));
}

void draw_sort_plot(const Series& sort) {
    const std::array<double, 2> levels{sort.median(), sort.percentile(99)};
    ImGui::PushFont(nullptr, 1.45F * ImGui::GetStyle().FontSizeBase);
    text(microseconds(levels[0]) + " µs", colours::accent);
    ImGui::PopFont();
    ImGui::SameLine();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.35F));
    dim_text("median;");
    ImGui::SameLine();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.35F));
    text(microseconds(levels[1]) + " µs 99th", colours::changed);

    if (begin_plot("##sort", std::max(em(4), 0.115F * ImGui::GetWindowHeight()), true,
                   {0, 1.25 * levels[1] + 1})) {
        for (size_t i = 0; i < levels.size(); ++i) {
            ImVec4 colour =
                ImGui::ColorConvertU32ToFloat4(i == 0 ? colours::accent : colours::changed);
            colour.w = 0.45F;
            ImPlot::SetNextLineStyle(colour);
            ImPlot::PlotInfLines(i == 0 ? "median" : "99th", &levels[i], 1,
                                 ImPlotInfLinesFlags_Horizontal);
        }
        plot_line("sort", sort, colours::accent, 1.5F);
        end_plot();
    }
}

std::string_view help_for(Stage stage) {
    constexpr auto help = std::to_array<std::string_view>(
        {"Taking the shared buffers from OpenGL. It includes any wait for the last picture.",
         "Writing each particle's cell and index.",
         "Sorting the (cell, particle) pairs in those buffers.",
         "Taking the sorted order into the simulation, and writing what is drawn.",
         "All of the frame's steps, with the re-binning between them.",
         "Handing the buffers back to OpenGL; with transfer = copy, the upload.",
         "The picture, without the panels."});
    return help.at(static_cast<size_t>(stage));
}

void draw_stage_table(const Timings& timings) {
    if (!ImGui::BeginTable("stages", 4)) {
        return;
    }
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(3.4F));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(3.5F));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(3.5F));
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    ImGui::TableNextColumn();
    text("µs");
    ImGui::TableSetColumnIndex(2);
    right_aligned_text("median");
    ImGui::TableNextColumn();
    right_aligned_text("99th");
    ImGui::PopStyleColor();
    for (const Stage stage : stages) {
        const Series& series = timings[stage];
        const double high = series.percentile(99);
        const ImU32 colour = stage == Stage::sort ? colours::accent : 0;
        ImGui::PushID(static_cast<int>(stage));
        ImGui::TableNextColumn();
        text(name_of(stage), colour);
        tooltip(help_for(stage));
        ImGui::TableNextColumn();
        if (begin_plot("##stage", em(1.15F), false, {0, 1.2 * high + 1})) {
            plot_line("time", series,
                      colour != 0 ? colour : ImGui::GetColorU32(ImGuiCol_TextDisabled));
            end_plot();
        }
        ImGui::TableNextColumn();
        right_aligned_text(microseconds(series.median()));
        ImGui::TableNextColumn();
        right_aligned_text(microseconds(high));
        ImGui::PopID();
    }
    ImGui::EndTable();
}

void draw_sort_choice(Player& player) {
    const SortChoice chosen = player.sort();
    ImGui::SetNextItemWidth(-em(4.6F));
    const bool open = ImGui::BeginCombo("##method", chosen ? std::string(name_of(*chosen)).c_str()
                                                           : "auto: Thrust each frame");
    if (open) {
        for (const SortChoice choice :
             {SortChoice(), {SortMethod::thrust}, {SortMethod::radix}, {SortMethod::incremental}}) {
            const std::string name(choice ? name_of(*choice) : "auto");
            if (ImGui::Selectable(name.c_str(), choice == chosen)) {
                player.set_sort(choice);
            }
            landmark(name);
        }
        ImGui::EndCombo();
    } else {
        landmark("sort method");
        tooltip("auto sorts with thrust::sort_by_key once a frame, and incrementally for the steps "
                "between. "
                "The others are used everywhere. All give the same order, and so the same run.");
    }
    ImGui::SameLine();
    if (button("Race", "Time every method on the current keys", false, -1)) {
        player.start_race();
    }
}

void draw_race(const Race& race) {
    const auto [best, worst] = std::ranges::minmax(race.microseconds);
    for (const SortMethod method : sort_methods) {
        const double time = race.microseconds.at(static_cast<size_t>(method));
        text(name_of(method), time == best ? colours::good : 0);
        ImGui::SameLine(em(6.4F));
        ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
        ImGui::ProgressBar(static_cast<float>(time / worst), {-em(4.8F), em(1)}, "");
        ImGui::PopStyleVar();
        ImGui::SameLine();
        right_aligned_text(microseconds(time) + " µs");
    }
    text(race.all_correct ? "All equal std::stable_sort." : "The outputs differ!",
         race.all_correct ? ImGui::GetColorU32(ImGuiCol_TextDisabled) : colours::error);
}

/// One or two series, named and with their latest values.
void draw_monitor(const char* title,
                  std::initializer_list<std::pair<const char*, const Series*>> lines,
                  float height) {
    dim_text(title);
    const std::array palette{colours::accent, colours::changed};
    size_t index = 0;
    for (const auto& [name, series] : lines) {
        const float latest = series->size() > 0 ? (*series)[series->size() - 1] : 0;
        ImGui::SameLine();
        text(std::format("{}{}", name,
                         latest >= 1000 ? with_commas(std::llround(latest))
                                        : std::format("{:.3g}", latest)),
             palette.at(index++));
    }
    if (begin_plot(std::format("##{}", title).c_str(),
                   std::max(em(1), ImGui::GetWindowHeight() * height), false)) {
        index = 0;
        for (const auto& [name, series] : lines) {
            plot_line(std::format("{}#", name).c_str(), *series, palette.at(index++));
        }
        end_plot();
    }
}

void draw_gauges(const Player& player) {
    const std::vector<Channel> channels = channels_of(player.scene());
    const std::vector<Monitors::GaugeSeries>& series = player.monitors().gauges;
    const Monitors::GaugeSeries none;
    ImGuiListClipper in_view;
    in_view.Begin(static_cast<int>(channels.size()));
    while (in_view.Step()) {
        for (int i = in_view.DisplayStart; i < in_view.DisplayEnd; ++i) {
            const auto& [value, mean] = i < std::ssize(series) ? series[i] : none;
            const Channel& channel = channels[i];
            const std::string title =
                std::format("{}{}{}", channel.name, channel.unit.empty() ? "" : ", ", channel.unit);
            ImGui::PushID(i);
            draw_monitor(title.c_str(), {{"", &value}, {"mean ", &mean}}, 0.035F);
            ImGui::PopID();
            landmark(channel.name + " plot");
        }
    }
}

} // namespace

void MonitorPanel::draw_count(Workbench& bench) {
    const bool scalable = !scaled_counts(bench.document().scene(), 1).empty();
    double count = dragged_count_.value_or(bench.player().facts().particles);
    const double least = 1000;
    const double most = bench.platform().device->backend() == Backend::cuda ? 16e6 : 1e6;
    ImGui::BeginDisabled(!scalable);
    ImGui::SetNextItemWidth(-1);
    if (ImGui::SliderScalar("##count", ImGuiDataType_Double, &count, &least, &most,
                            "%.0f particles", ImGuiSliderFlags_Logarithmic)) {
        // Dragging gives round numbers; a typed one is taken as it is.
        const double unit = ImGui::IsMouseDown(0) && count >= 100
                                ? std::pow(10, std::floor(std::log10(count)) - 1)
                                : 1;
        dragged_count_ = std::clamp(std::round(count / unit) * unit, -1e15, 1e15);
    }
    landmark("count");
    if (!ImGui::IsItemActive() && dragged_count_) {
        bench.set_particle_count(std::llround(*dragged_count_));
        dragged_count_.reset();
    }
    ImGui::EndDisabled();
    tooltip(scalable ? "Restarts with this many; the spheres' size follows. Ctrl+click to type."
                     : "This scene's fills go by radius. Change that in the parameters.");
}

void MonitorPanel::draw(Workbench& bench) {
    Player& player = bench.player();
    if (!player.scene().gauges.empty() &&
        ImGui::CollapsingHeader("Gauges", ImGuiTreeNodeFlags_DefaultOpen)) {
        draw_gauges(player);
    }
    if (ImGui::CollapsingHeader("Sort timings", ImGuiTreeNodeFlags_DefaultOpen)) {
        draw_sort_plot(player.loop().timings()[Stage::sort]);
        draw_sort_choice(player);
        if (const std::optional<Race>& race = player.race()) {
            draw_race(*race);
        }
        draw_stage_table(player.loop().timings());
    }
    if (ImGui::CollapsingHeader("Particles", ImGuiTreeNodeFlags_DefaultOpen)) {
        draw_count(bench);
        const Monitors& it = player.monitors();
        if (player.scene().simulation.model == Model::liquid) {
            draw_monitor("Compression, %", {{"most ", &it.compression}}, 0.035F);
        }
        draw_monitor("Energy, J", {{"kinetic ", &it.kinetic_energy}, {"total ", &it.total_energy}},
                     0.07F);
        draw_monitor("In a cell", {{"mean ", &it.mean_occupancy}, {"most ", &it.fullest_cell}},
                     0.07F);
        draw_monitor("Count", {{"", &it.particles}}, 0.025F);
        if (it.departures.total() > 0) {
            dim_text(std::format("{} left the box, {} sunk", with_commas(it.departures.left),
                                 with_commas(it.departures.sunk)));
        }
        if (it.waiting > 0) {
            wrapped_text(std::format("The emitters lack room for {}.",
                                     with_commas(std::llround(it.waiting))),
                         colours::changed);
        }
    }
}

} // namespace tumble
