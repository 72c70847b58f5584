// Scales the number of particles in a scene.
#pragma once

#include "app/frame/platform.hpp"
#include "sim/scene/parameter.hpp"

namespace tumble {

/// `--set` options that scale a scene's counts to what the platform runs at a lively pace.
std::vector<std::string> counts_to_suit(const Platform& platform, const Scene& scene);

/// The fills that go by count, scaled together to this total. Empty if there are none.
Changes scaled_counts(const Scene& scene, int64_t total);

} // namespace tumble
