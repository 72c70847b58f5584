// Small pieces that the panels share.
#pragma once

#include <glm/glm.hpp>
#include <imgui.h>

#include <map>
#include <string>

namespace tumble {

namespace colours {
constexpr ImU32 accent = IM_COL32(96, 175, 255, 255);
constexpr ImU32 selected = IM_COL32(47, 108, 178, 255);
constexpr ImU32 changed = IM_COL32(245, 180, 75, 255);
constexpr ImU32 error = IM_COL32(255, 120, 108, 255);
constexpr ImU32 good = IM_COL32(98, 210, 145, 255);
} // namespace colours

struct Rectangle {
    glm::vec2 min{0};
    glm::vec2 max{0};
    [[nodiscard]] glm::vec2 size() const { return max - min; }
};

inline ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }
inline glm::vec2 to_glm(ImVec2 point) { return {point.x, point.y}; }

/// A length in font heights, which follows the monitor's scale.
inline float em(float heights) { return heights * ImGui::GetFontSize(); }

/// Where named controls are on screen. Tests that drive the mouse put one in `ImGuiIO::UserData`.
using Landmarks = std::map<std::string, Rectangle, std::less<>>;

/// Names the last item for `Landmarks`.
void landmark(std::string_view name);
void landmark(std::string_view name, const Rectangle& place);

/// Text is never taken as a format.
void text(std::string_view words, ImU32 colour = 0);
void dim_text(std::string_view words);
void right_aligned_text(std::string_view words);
void wrapped_text(std::string_view words, ImU32 colour = 0);
/// For the last item.
void tooltip(std::string_view words);

/// A button that is also a landmark.
bool button(const char* label, std::string_view help = {}, bool selected = false, float width = 0);

/// A window with no decoration, fixed to a rectangle. Pair it with `ImGui::End`.
void begin_fixed(const char* name, const Rectangle& place, ImGuiWindowFlags flags = 0);

/// 1234567 as 1,234,567.
std::string with_commas(unsigned long long number);

} // namespace tumble
