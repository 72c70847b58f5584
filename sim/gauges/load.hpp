// What the particles do to a wall, as the mean over a frame's steps.
#pragma once

#include "sim/gauges/gauge.hpp"

namespace tumble {

struct ForceGauge : GaugeDefaults {
    static constexpr std::string_view unit = "N";
    static constexpr Feed feed = Feed::wall;
    static constexpr int components = 3;
    double steps;

    explicit ForceGauge(const GaugeSetting& setting) : steps(setting.steps) {}

    [[nodiscard]] glm::dvec3 read(const Collected& it) const {
        return glm::dvec3(it.totals[0], it.totals[1], it.totals[2]) / steps;
    }
};

/// About the wall's pivot.
struct TorqueGauge : ForceGauge {
    static constexpr std::string_view unit = "N m";
    using ForceGauge::ForceGauge;

    [[nodiscard]] glm::dvec3 read(const Collected& it) const {
        return glm::dvec3(it.totals[3], it.totals[4], it.totals[5]) / steps;
    }
};

} // namespace tumble
