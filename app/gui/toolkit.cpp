#include "app/gui/toolkit.hpp"

#include "app/gui/widgets.hpp"
#include "render/gl.hpp"

#include <imgui_impl_opengl3.h>
#include <implot.h>

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace tumble {

std::map<std::string_view, std::string_view> embedded_fonts();

namespace {

ImGuiStyle make_style(float scale) {
    ImGuiStyle style;
    ImGui::StyleColorsDark(&style);
    style.FontSizeBase = 15;
    style.WindowPadding = {10, 8};
    style.FramePadding = {6, 3};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {3, 1};
    style.ScrollbarSize = 10;
    style.GrabMinSize = 6;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
    style.WindowBorderSize = 0;
    style.ScaleAllSizes(scale);
    style.FontScaleMain = scale;

    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) {
            style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
        }
    };
    paint(IM_COL32(224, 229, 237, 255), {ImGuiCol_Text});
    paint(IM_COL32(142, 151, 167, 255), {ImGuiCol_TextDisabled});
    paint(IM_COL32(24, 27, 34, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(31, 35, 44, 255), {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg});
    paint(IM_COL32(40, 45, 57, 255), {ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_TitleBgActive});
    paint(IM_COL32(52, 59, 75, 255),
          {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_Separator, ImGuiCol_Border});
    paint(IM_COL32(66, 76, 97, 255),
          {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive});
    paint(colours::selected, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab,
                              ImGuiCol_PlotHistogram});
    paint(colours::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
    paint(IM_COL32(0, 0, 0, 120), {ImGuiCol_ModalWindowDimBg});
    return style;
}

} // namespace

Toolkit::Toolkit() {
#ifdef __linux__
    // ImGui 1.92.3 unloads this library at shutdown, and a later start calls the stale pointers.
    dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_NODELETE);
#endif
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    if (!ImGui_ImplOpenGL3_Init("#version 450")) {
        ImGui::DestroyContext();
        throw render::GraphicsError("Dear ImGui cannot load OpenGL");
    }
    ImPlot::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr; // The layout is in `Preferences`.
    io.ConfigDragClickToInputText = true;

    const std::string_view font = embedded_fonts().begin()->second;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                   15, &config);
}

Toolkit::~Toolkit() {
    ImPlot::DestroyContext();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void Toolkit::begin_frame(float scale) {
    if (scale != scale_) {
        scale_ = scale;
        ImGui::GetStyle() = make_style(scale);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
}

void Toolkit::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

} // namespace tumble
