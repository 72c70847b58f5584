// What the particles do to a wall, as the mean over a frame's steps.
#pragma once

#include "sim/gauges/gauge.hpp"

namespace tumble {

/// `First` is where its three totals start.
template <size_t First> struct LoadGauge : GaugeDefaults {
    static constexpr std::string_view name = First == 0 ? "force" : "torque";
    static constexpr std::string_view unit = First == 0 ? "N" : "N m";
    static constexpr GaugeNeeds needs{.feed = Feed::wall};
    static constexpr int components = 3;
    double steps;

    explicit LoadGauge(const GaugeSetting& setting) : steps(setting.steps) {}

    [[nodiscard]] glm::dvec3 read(const Collected& it) const {
        return glm::dvec3(it.totals[First], it.totals[First + 1], it.totals[First + 2]) / steps;
    }
};

using ForceGauge = LoadGauge<0>;
using TorqueGauge = LoadGauge<3>; ///< About the wall's pivot.

} // namespace tumble
