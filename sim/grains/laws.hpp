// Every law of contact between grains.
#pragma once

#include "sim/grains/hertz.hpp"
#include "sim/grains/hooke.hpp"
#include "sim/type_list.hpp"

namespace tumble {

/// `ContactLaw` counts through these. The first is the default.
using ContactLaws = std::variant<Hertz, Hooke>;

} // namespace tumble
