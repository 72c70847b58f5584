#include "app/gui/widgets.hpp"

namespace tumble {

void landmark(std::string_view name, const Rectangle& place) {
    if (auto* landmarks = static_cast<Landmarks*>(ImGui::GetIO().UserData)) {
        (*landmarks)[std::string(name)] = place;
    }
}

void landmark(std::string_view name) {
    landmark(name, {to_glm(ImGui::GetItemRectMin()), to_glm(ImGui::GetItemRectMax())});
}

void text(std::string_view words, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour != 0 ? ImGui::ColorConvertU32ToFloat4(colour)
                                                     : ImGui::GetStyleColorVec4(ImGuiCol_Text));
    ImGui::TextUnformatted(words.data(), words.data() + words.size());
    ImGui::PopStyleColor();
}

void dim_text(std::string_view words) { text(words, ImGui::GetColorU32(ImGuiCol_TextDisabled)); }

void right_aligned_text(std::string_view words) {
    const float width = ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
    text(words);
}

void wrapped_text(std::string_view words, ImU32 colour) {
    ImGui::PushTextWrapPos(0);
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void tooltip(std::string_view words) {
    if (!words.empty() && ImGui::BeginItemTooltip()) {
        ImGui::PushTextWrapPos(em(24));
        text(words);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool button(const char* label, std::string_view help, bool selected, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(selected ? ImGuiCol_ButtonActive
                                                                             : ImGuiCol_Button));
    ImGui::PushStyleColor(
        ImGuiCol_ButtonHovered,
        ImGui::GetStyleColorVec4(selected ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    landmark(label);
    tooltip(help);
    return pressed;
}

void begin_fixed(const char* name, const Rectangle& place, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(place.min));
    ImGui::SetNextWindowSize(to_imgui(place.size()));
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoFocusOnAppearing);
}

std::string with_commas(unsigned long long number) {
    std::string digits = std::to_string(number);
    for (size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, ",");
    }
    return digits;
}

} // namespace tumble
