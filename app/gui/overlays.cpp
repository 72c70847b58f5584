#include "app/gui/overlays.hpp"

#include "app/frame/shot.hpp"

#include <format>

namespace tumble {
namespace {

ImU32 packed(const glm::vec4& colour) {
    return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, 1});
}

void draw_tag(glm::vec2 at, float align, const std::string& words) {
    at.x -= align * ImGui::CalcTextSize(words.c_str()).x;
    ImGui::GetWindowDrawList()->AddText(to_imgui(glm::round(at)), IM_COL32_WHITE, words.c_str());
}

void draw_backing(glm::vec2 min, glm::vec2 max) {
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(min - em(0.5F)), to_imgui(max + em(0.5F)),
                                              IM_COL32(20, 23, 30, 190), em(0.3F));
}

void draw_legend(const Player& player, const Rectangle& place) {
    const Scene& scene = player.scene();
    const render::Shot shot = shot_of(scene, player.facts(), {1, 1}, Quality::low);
    if (shot.surface) {
        return;
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const glm::vec2 corner = glm::vec2(place.min.x, place.max.y) + glm::vec2(em(1.1F), -em(1.1F));
    if (const std::optional<ColourScale> scale = colour_scale(scene, player.facts())) {
        const glm::vec2 size(em(11), em(3));
        const glm::vec2 top = corner - glm::vec2(0, size.y);
        draw_backing(top, top + size);
        draw_tag(top, 0,
                 std::format("{}{}{}", name_of(scene.look.colour_by),
                             scale->unit.empty() ? "" : ", ", scale->unit));
        const float step = size.x / static_cast<float>(shot.colour_map.size() - 1);
        for (size_t i = 0; i + 1 < shot.colour_map.size(); ++i) {
            const glm::vec2 from = top + glm::vec2(step * static_cast<float>(i), em(1.2F));
            const ImU32 low = packed(shot.colour_map[i]);
            const ImU32 high = packed(shot.colour_map[i + 1]);
            list.AddRectFilledMultiColor(
                to_imgui(from), to_imgui(from + glm::vec2(step, em(0.65F))), low, high, high, low);
        }
        for (const float share : {0.0F, 0.5F, 1.0F}) {
            draw_tag(top + glm::vec2(share * size.x, em(2)), share,
                     std::format("{:.3g}", std::lerp(scale->min, scale->max, share)));
        }
    } else if (scene.look.colour_by == ColourBy::material) {
        glm::vec2 at =
            corner - glm::vec2(0, em(1.2F) * static_cast<float>(scene.materials.size()) - em(0.2F));
        draw_backing(at, corner + glm::vec2(em(8), 0));
        for (size_t i = 0; i < scene.materials.size(); ++i, at.y += em(1.2F)) {
            const Material& material = scene.materials[i];
            list.AddCircleFilled(to_imgui(at + em(0.5F)), em(material.visible ? 0.4F : 0.15F),
                                 packed(shot.material_colours.at(i)));
            draw_tag(at + glm::vec2(em(1.4F), 0), 0,
                     material.name.empty() ? std::format("material {}", i) : material.name);
        }
    }
}

/// A window that fits its contents, with the point `pivot` of it at `at`.
void begin_note(const char* name, glm::vec2 at, glm::vec2 pivot) {
    ImGui::SetNextWindowPos(to_imgui(at), ImGuiCond_Always, to_imgui(pivot));
    ImGui::SetNextWindowBgAlpha(0.93F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
}

void draw_notice(Workbench& bench, const Rectangle& place) {
    const Notice notice = bench.notice.value();
    begin_note("notice", {(place.min.x + place.max.x) / 2, place.min.y + em(0.6F)}, {0.5F, 0});
    ImGui::PushTextWrapPos(std::min(em(38), place.size().x - em(2)));
    text(notice.text, notice.is_error ? colours::error : 0);
    ImGui::PopTextWrapPos();
    if (!notice.remedy.empty()) {
        if (button("Apply and go on", {}, true) && bench.edit(notice.remedy)) {
            bench.notice.reset();
            bench.player().playback.set_paused(false);
        }
        ImGui::SameLine();
    }
    if (notice.is_error && button("Dismiss")) {
        bench.notice.reset();
    }
    ImGui::End();
}

void draw_inspector(const Inspection& it, const Rectangle& place) {
    std::string neighbours = std::format("{}", it.neighbours.size());
    constexpr size_t listed = 16;
    for (size_t i = 0; i < std::min(it.neighbours.size(), listed); ++i) {
        neighbours += std::format("{} {}", i == 0 ? ":" : ",", it.neighbours[i]);
    }
    const auto triple = [](auto v) { return std::format("{:.4g}, {:.4g}, {:.4g}", v.x, v.y, v.z); };
    begin_note("inspector", place.max - em(0.6F), {1, 1});
    text(std::format("Sphere {}", it.id), colours::changed);
    ImGui::PushTextWrapPos(em(19));
    for (const auto& [name, value] :
         std::initializer_list<std::pair<std::string_view, std::string>>{
             {"cell", std::format("{}, {}, {} (key {})", it.cell.x, it.cell.y, it.cell.z, it.key)},
             {"position", triple(it.position) + " m"},
             {"velocity", triple(it.velocity) + " m/s"},
             {"radius", std::format("{:.4g} m", it.radius)},
             {"touches", neighbours + (it.neighbours.size() > listed ? ", …" : "")}}) {
        dim_text(name);
        ImGui::SameLine(em(4.8F));
        text(value);
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
}

} // namespace

void draw_marks(const Player& player, const render::Camera& camera, const Rectangle& place) {
    const Scene& scene = player.scene();
    const auto ring = [&](glm::dvec3 centre, double radius, ImU32 colour) {
        const glm::dvec3 seen = camera.project(centre - middle_of(scene), place.size());
        if (seen.z > radius) {
            const auto pixels = static_cast<float>(radius * camera.focal(place.size().y) / seen.z);
            ImGui::GetWindowDrawList()->AddCircle(to_imgui(place.min + glm::vec2(seen)),
                                                  pixels + em(0.2F), colour, 64, em(0.14F));
        }
    };
    if (scene.tool.mode != ToolMode::none) {
        ring(scene.tool.position, scene.tool.radius, IM_COL32(255, 255, 255, 200));
    }
    if (const std::optional<Inspection>& it = player.inspection()) {
        ring(it->position, it->radius, IM_COL32_WHITE);
    }
    draw_legend(player, place);
}

void draw_notes(Workbench& bench, const Rectangle& place) {
    if (bench.notice) {
        draw_notice(bench, place);
    }
    if (const std::optional<Inspection>& inspection = bench.player().inspection()) {
        draw_inspector(*inspection, place);
    }
}

} // namespace tumble
