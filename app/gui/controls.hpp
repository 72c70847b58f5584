// The control that edits one parameter, chosen by its type.
#pragma once

#include "sim/scene/parameter.hpp"

namespace tumble {

/// Fills `width`. Returns the new value if the user changed it. `value` must not be automatic.
std::optional<Value> draw_control(const Parameter& parameter, const Value& value, float width);

/// Something in range to start from when "auto" is switched off.
Value starting_value(const Parameter& parameter);

} // namespace tumble
