#include "app/gui/parameter_panel.hpp"

#include "app/gui/controls.hpp"
#include "app/gui/widgets.hpp"
#include "app/workbench/entries.hpp"

#include <imgui_stdlib.h>

#include <format>

namespace tumble {

namespace {

std::string spaced(std::string_view key) {
    std::string words(key);
    std::ranges::replace_if(words, [](char it) { return it == '_' || it == '.'; }, ' ');
    return words;
}

bool matches(const Parameter& parameter, std::string_view search) {
    const auto fold = [](unsigned char letter) {
        return letter == '_' || letter == '.' ? ' ' : std::tolower(letter);
    };
    const auto has = [&](std::string_view words) {
        return !std::ranges::search(words, search, {}, fold, fold).empty();
    };
    return search.empty() || has(parameter.key) || has(parameter.alias) || has(parameter.spec.help);
}

/// `material.glass` as "Material glass".
std::string title_of(const Parameter& parameter) {
    const std::string& key = parameter.alias.empty() ? parameter.key : parameter.alias;
    std::string title =
        spaced(std::string_view(key).substr(0, key.size() - parameter.spec.name.size() - 1));
    title[0] = static_cast<char>(std::toupper(title[0]));
    std::ranges::replace(title, '#', ' ');
    return std::format("{}###{}", title, parameter.group());
}

void draw_label(const Parameter& parameter, bool changed) {
    const Spec& spec = parameter.spec;
    ImGui::BeginGroup();
    ImGui::AlignTextToFramePadding();
    text(spaced(spec.name), changed ? colours::changed : 0);
    const std::string note =
        std::format("{}{}", spec.unit, spec.effect == Effect::restart ? "*" : "");
    if (!note.empty()) {
        ImGui::SameLine(0, spec.unit.empty() ? 0 : em(0.25F));
        dim_text(note);
    }
    ImGui::EndGroup();
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_ForTooltip)) {
        tooltip(std::format("{}\n\n{}: {}. Default: {}.{}", spec.help, parameter.key,
                            parameter.expectation(), to_text(spec.initial),
                            spec.effect == Effect::restart ? " Needs a restart." : ""));
    }
}

/// The button at the row's end, and its menu.
std::optional<Value> draw_reset(const Parameter& parameter, const Value& baseline, bool changed) {
    std::optional<Value> chosen;
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text,
                          changed ? colours::changed : ImGui::GetColorU32(ImGuiCol_Border));
    if (ImGui::Button("•", {em(1.1F), 0})) {
        ImGui::OpenPopup("reset");
    }
    ImGui::PopStyleColor(2);
    landmark(parameter.key + " reset");
    tooltip(changed ? "Changed from the scene. Click to reset." : "Reset");
    if (ImGui::BeginPopup("reset")) {
        const auto offer = [&](const char* label, const Value& value) {
            if (ImGui::MenuItem(label, to_text(value).c_str())) {
                chosen = value;
            }
            landmark(label);
        };
        offer("Reset to the scene's", baseline);
        offer("Reset to default", parameter.spec.initial);
        if (parameter.may_be_automatic) {
            offer("Automatic", Automatic{});
        }
        ImGui::EndPopup();
    }
    return chosen;
}

/// Offers that for an entry of a list. Too much refers to a material.
bool wants_removal(std::string_view group) {
    if (group.find('.') == std::string_view::npos || group.starts_with("material")) {
        return false;
    }
    const std::string entry(group);
    ImGui::PushID(entry.c_str());
    const bool pressed = ImGui::SmallButton("Remove");
    landmark(entry + " remove");
    tooltip("Takes it out of the scene, and starts again");
    ImGui::PopID();
    return pressed;
}

} // namespace

void ParameterPanel::draw_row(Workbench& bench, const Row& row) {
    const Parameter& parameter = row.parameter;
    const bool automatic = std::holds_alternative<Automatic>(row.value);
    const float left = ImGui::GetCursorPosX();
    const float right = left + ImGui::GetContentRegionAvail().x - em(1.2F);
    ImGui::PushID(parameter.key.c_str());
    draw_label(parameter, row.changed);
    // Three numbers need the whole width, on a line of their own.
    if (automatic || (parameter.type != Type::vector && parameter.type != Type::faces)) {
        ImGui::SameLine(
            std::max(left + 0.44F * (right - left), ImGui::GetItemRectSize().x + left + em(0.3F)));
    }
    const float width = right - ImGui::GetCursorPosX();
    std::optional<Value> edited;
    if (!automatic) {
        edited = draw_control(parameter, row.value, width);
    } else if (ImGui::Button("auto", {width, 0})) {
        edited = starting_value(parameter);
    }
    landmark(parameter.key);
    const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
    if (!held) {
        tooltip(automatic ? "Click to set a value" : parameter.spec.help);
    }
    if (edited && bench.edit({{parameter.key, *edited}}, gesture_ == parameter.key)) {
        gesture_ = parameter.key;
    }
    ImGui::SameLine(right + em(0.1F));
    if (const std::optional<Value> reset = draw_reset(parameter, row.baseline, row.changed)) {
        bench.edit({{parameter.key, *reset}});
    }
    ImGui::PopID();
}

void ParameterPanel::draw_toolbar(Workbench& bench) {
    if (std::exchange(focus_search_, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-em(5.2F));
    ImGui::InputTextWithHint("##search", "Search parameters", &search_,
                             ImGuiInputTextFlags_AutoSelectAll |
                                 ImGuiInputTextFlags_EscapeClearsAll);
    landmark("search");
    ImGui::SameLine();
    if (button("Changed", "Show only what differs from the scene's file", only_changed_, -1)) {
        only_changed_ = !only_changed_;
    }
    ImGui::BeginDisabled(!bench.document().can_undo());
    if (button("Undo")) {
        bench.undo();
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!bench.document().can_redo());
    if (button("Redo")) {
        bench.redo();
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button("Copy as --set", "Copy the changes as options for the command line", false, -1)) {
        bench.attempt([&] {
            const std::string options = bench.document().changes_as_options();
            ImGui::SetClipboardText(options.c_str());
            bench.tell(options.empty() ? "Nothing differs from the scene's file."
                                       : "Copied: " + options);
        });
    }
    if (bench.needs_restart() && button("Restart to apply the changes marked *", {}, true, -1)) {
        bench.restart();
    }
}

void ParameterPanel::refresh_rows(Workbench& bench) {
    const auto same = std::equal_to<SceneSettings>();
    const Document& document = bench.document();
    if (!rows_.empty() && same(document_, document.scene()) &&
        same(running_, bench.player().scene()) && same(baseline_, document.baseline())) {
        return;
    }
    document_ = without_events(document.scene());
    running_ = without_events(bench.player().scene());
    baseline_ = without_events(document.baseline());
    const std::map<std::string, Value> running = values_of(bench.player().scene());
    const std::map<std::string, Value> baseline = values_of(document.baseline());
    rows_.clear();
    for (const Parameter& parameter : parameters(document_)) {
        const auto in = [&](const auto& values) {
            return values.contains(parameter.key) ? values.at(parameter.key) : parameter.get();
        };
        if (parameter.relevant) {
            rows_.push_back(
                {parameter,
                 parameter.spec.effect == Effect::restart ? parameter.get() : in(running),
                 in(baseline), parameter.get() != in(baseline)});
        }
    }
}

/// One that is far out of view only takes up its room. Those nearer must be there for the Tab key.
void ParameterPanel::place_row(Workbench& bench, Row& row) {
    const float top = ImGui::GetCursorPosY();
    if (row.height > 0 && std::abs(top - ImGui::GetScrollY()) > 2 * ImGui::GetWindowHeight()) {
        ImGui::Dummy({0, em(row.height) - ImGui::GetStyle().ItemSpacing.y});
    } else {
        draw_row(bench, row);
        row.height = (ImGui::GetCursorPosY() - top) / em(1);
    }
}

void ParameterPanel::draw(Workbench& bench) {
    draw_toolbar(bench);
    refresh_rows(bench);
    const bool filtered = !search_.empty() || only_changed_;

    ImGui::BeginChild("rows");
    std::string_view group;
    bool open = false;
    std::string removed;
    for (Row& row : rows_) {
        const Parameter& parameter = row.parameter;
        if (!matches(parameter, search_) || (only_changed_ && !row.changed)) {
            continue;
        }
        if (parameter.group() != group) {
            group = parameter.group();
            // A group starts open if it holds something to tune live. A search has its own folds.
            bool tunable = false;
            for (const Row* it = &row; it <= &rows_.back() && it->parameter.group() == group;
                 ++it) {
                tunable = tunable || it->parameter.spec.effect != Effect::restart;
            }
            ImGui::PushID(filtered ? 1 : 0);
            open =
                ImGui::CollapsingHeader(title_of(parameter).c_str(),
                                        filtered || tunable ? ImGuiTreeNodeFlags_DefaultOpen : 0);
            ImGui::PopID();
            if (open && wants_removal(group)) {
                removed = group;
            }
        }
        if (open) {
            place_row(bench, row);
        }
    }
    dim_text(group.empty() ? "Nothing matches." : "* needs a restart. Ctrl+click to type.");
    ImGui::EndChild();
    if (!removed.empty()) {
        bench.restructure([&](Scene& scene) { remove_entry(scene, removed); });
    }
    if (!ImGui::IsAnyItemActive()) {
        gesture_.clear();
    }
}

} // namespace tumble
