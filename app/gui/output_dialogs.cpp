// The dialogs that ask how to export, and how to save a checkpoint.
#include "app/gui/dialogs.hpp"
#include "app/gui/widgets.hpp"

#include <format>

namespace tumble {
namespace {

void choose_among(const char* title, std::span<const std::string> choices, size_t& chosen) {
    ImGui::AlignTextToFramePadding();
    dim_text(title);
    for (size_t i = 0; i < choices.size(); ++i) {
        ImGui::SameLine(i == 0 ? em(5) : 0);
        ImGui::PushID(static_cast<int>(i));
        chosen = button(choices[i].c_str(), {}, i == chosen) ? i : chosen;
        ImGui::PopID();
    }
}

struct Repetition {
    size_t repeats = 0;
    int frames = 1;

    void draw() {
        choose_among("When", std::array<std::string, 2>{"Now", "From now on"}, repeats);
        if (repeats != 0) {
            ImGui::SameLine();
            ImGui::SetNextItemWidth(em(9));
            ImGui::DragInt("##frames", &frames, 0.2F, 1, 1'000'000, "every %d frames",
                           ImGuiSliderFlags_AlwaysClamp);
            landmark("interval");
        }
    }
    [[nodiscard]] std::optional<int64_t> value() const {
        return repeats != 0 ? std::optional(frames) : std::nullopt;
    }
};

} // namespace

void Dialogs::plan_export(const Scene& scene, const fs::path& stem,
                          std::function<void(const OutputPlan&)> write) {
    std::vector<std::string> materials{"All"};
    for (const Material& material : scene.materials) {
        if (scene.materials.size() > 1 && !material.name.empty()) {
            materials.push_back(material.name);
        }
    }
    open("Export",
         [=, this, write = std::move(write), format = size_t{0}, material = size_t{0},
          interval = Repetition{}]() mutable -> Action {
             const std::array<std::string, 4> extensions{".csv", ".ply", ".dump", ".vtp"};
             choose_among("Format", std::array<std::string, 4>{"CSV", "PLY", "LAMMPS dump", "VTK"},
                          format);
             if (materials.size() > 1) {
                 choose_among("Material", materials, material);
             }
             interval.draw();
             const bool accepted = button("Next", {}, true, em(5));
             ImGui::SameLine();
             if (!accepted) {
                 return cancelled("Cancel") ? Action(nothing) : nullptr;
             }
             const OutputPlan plan{.export_every = interval.value(),
                                   .export_material = material > 0
                                                          ? std::optional(materials[material])
                                                          : std::nullopt};
             const bool indexed = plan.export_every && extensions.at(format) == ".vtp";
             const std::string extension = indexed ? ".pvd" : extensions.at(format);
             const std::string name =
                 std::format("{}-export{}{}", stem.string(),
                             plan.export_every && !indexed ? "_{frame}" : "", extension);
             return [=, this] {
                 choose_file({"Export to",
                              name,
                              {extension},
                              true,
                              [write, chosen = plan](const fs::path& file) mutable {
                                  chosen.export_file = file;
                                  write(chosen);
                              }});
             };
         });
}

void Dialogs::plan_checkpoint(const fs::path& stem, std::function<void(const OutputPlan&)> write) {
    open("Save a checkpoint",
         [=, this, write = std::move(write), interval = Repetition{0, 100}]() mutable -> Action {
             interval.draw();
             const bool accepted = button("Next", {}, true, em(5));
             ImGui::SameLine();
             if (!accepted) {
                 return cancelled("Cancel") ? Action(nothing) : nullptr;
             }
             return [=, this] {
                 choose_file({"Save the checkpoint as",
                              stem.string() + ".checkpoint",
                              {".checkpoint"},
                              true,
                              [=](const fs::path& file) {
                                  write({.checkpoint = file, .checkpoint_every = interval.value()});
                              }});
             };
         });
}

} // namespace tumble
