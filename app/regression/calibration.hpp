// Finds what a test of a chaotic run can ask for, by nudging the start and watching the runs part.
#pragma once

#include "app/regression/test_folder.hpp"

#include <stop_token>

namespace tumble {

/// A plan for a run of `frames` frames. It takes about six such runs, and no OpenGL.
/// If stopped, it returns early with a plan that means nothing.
TestPlan calibrate(Device& device, const Scene& scene, uint32_t frames,
                   const std::stop_token& stop = {});

/// A liquid's highlights and pressures magnify what rounding does, so its particles are drawn.
Scene for_short_picture(Scene scene);

} // namespace tumble
