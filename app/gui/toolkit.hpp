// Owns Dear ImGui and ImPlot, with Tumble's font and colours, and their OpenGL back end.
#pragma once

namespace tumble {

/// Needs the OpenGL context current. Input and the display size are the caller's to supply.
class Toolkit {
public:
    Toolkit();
    Toolkit(const Toolkit&) = delete;
    Toolkit& operator=(const Toolkit&) = delete;
    ~Toolkit();

    /// `scale` sizes text and spacing together.
    void begin_frame(float scale);
    /// Draws into the bound framebuffer.
    static void end_frame();

private:
    float scale_ = 0;
};

} // namespace tumble
