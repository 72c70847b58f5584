// What a finished run says of itself. docs/files.md lists the fields.
#pragma once

#include "app/cli/command_line.hpp"
#include "app/frame/frame_loop.hpp"

#include <nlohmann/json.hpp>

namespace tumble {

/// `seconds` is the wall time that the run took.
nlohmann::ordered_json make_report(const Platform& platform, FrameLoop& loop, double seconds);

/// The main points, for a person.
void print_report(const nlohmann::ordered_json& report, const Console& console);

} // namespace tumble
