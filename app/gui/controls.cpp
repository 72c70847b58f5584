#include "app/gui/controls.hpp"

#include "app/gui/widgets.hpp"
#include "app/io/toml_values.hpp"

#include <imgui_stdlib.h>

namespace tumble {
namespace {

/// A typed value may lie beyond the slider; the parameter's own range is checked afterwards.
ImGuiSliderFlags slider_flags(const Spec& spec) {
    return spec.logarithmic ? ImGuiSliderFlags_Logarithmic : 0;
}

bool slide(const Spec& spec, double* numbers, int count) {
    return ImGui::SliderScalarN("##value", ImGuiDataType_Double, numbers, count, &spec.slider.min,
                                &spec.slider.max, count == 1 ? "%.6g" : "%.4g", slider_flags(spec));
}

bool choose(const char* id, std::span<const std::string_view> choices, std::string& chosen) {
    bool changed = false;
    if (ImGui::BeginCombo(id, chosen.c_str(), ImGuiComboFlags_HeightLarge)) {
        for (const std::string_view choice : choices) {
            if (ImGui::Selectable(std::string(choice).c_str(), choice == chosen)) {
                chosen = choice;
                changed = true;
            }
            landmark(choice);
        }
        ImGui::EndCombo();
    }
    return changed;
}

bool edit_vector(const Spec& spec, glm::dvec3& vector) {
    if (spec.unit != "sRGB") {
        return slide(spec, &vector.x, 3);
    }
    glm::vec3 colour = vector;
    const bool changed = ImGui::ColorEdit3("##value", &colour.x);
    vector = glm::round(glm::dvec3(colour) * 1e3) / 1e3;
    return changed;
}

bool edit_faces(const Parameter& parameter, Words& faces, float width) {
    bool changed = false;
    // Low faces in the first row and high ones in the second, with an axis to each column.
    for (const int face : {0, 2, 4, 1, 3, 5}) {
        if (face > 1) {
            ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        }
        ImGui::PushID(face);
        ImGui::SetNextItemWidth((width - 2 * ImGui::GetStyle().ItemInnerSpacing.x) / 3);
        changed = choose("##face", parameter.choices, faces.at(face)) || changed;
        ImGui::PopID();
    }
    return changed;
}

} // namespace

std::optional<Value> draw_control(const Parameter& parameter, const Value& value, float width) {
    const Spec& spec = parameter.spec;
    Value edited = value;
    bool changed = false;
    ImGui::BeginGroup();
    ImGui::SetNextItemWidth(width);
    switch (parameter.type) {
    case Type::flag:
        changed = ImGui::Checkbox("##value", &std::get<bool>(edited));
        break;
    case Type::integer: {
        // As a double: ImGui's logarithmic slider gives wrong integers over a wide range.
        auto number = static_cast<double>(std::get<int64_t>(value));
        changed = ImGui::SliderScalar("##value", ImGuiDataType_Double, &number, &spec.slider.min,
                                      &spec.slider.max, "%.0f", slider_flags(spec));
        edited = int64_t{std::llround(std::clamp(number, -1e15, 1e15))};
        break;
    }
    case Type::number:
        changed = slide(spec, &std::get<double>(edited), 1);
        break;
    case Type::vector:
        changed = edit_vector(spec, std::get<glm::dvec3>(edited));
        break;
    case Type::text:
        changed = ImGui::InputText("##value", &std::get<std::string>(edited));
        break;
    case Type::choice:
        changed = choose("##value", parameter.choices, std::get<std::string>(edited));
        break;
    case Type::numbers: {
        // The text is checked when it is applied, which is on Enter.
        std::string typed = to_text(value);
        changed = ImGui::InputText("##value", &typed, ImGuiInputTextFlags_EnterReturnsTrue);
        edited = changed ? parse_value(typed).value_or(typed) : value;
        break;
    }
    case Type::faces:
        changed = edit_faces(parameter, std::get<Words>(edited), width);
        break;
    }
    ImGui::EndGroup();
    return changed && edited != value ? std::optional(edited) : std::nullopt;
}

Value starting_value(const Parameter& parameter) {
    if (parameter.type == Type::choice) {
        return std::string(parameter.choices.front());
    }
    const Range slider = parameter.spec.slider;
    const double middle = parameter.spec.logarithmic ? std::sqrt(slider.min * slider.max)
                                                     : (slider.min + slider.max) / 2;
    if (parameter.type == Type::vector) {
        return glm::dvec3(middle);
    }
    return parameter.type == Type::integer ? std::round(middle) : middle;
}

} // namespace tumble
