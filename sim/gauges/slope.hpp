// The slope of a pile's top, from the highest particle in each column of a region.
#pragma once

#include "sim/gauges/gauge.hpp"

namespace tumble {

/// In a box it fits a plane. In an upright cylinder or cone it fits a heap about the axis.
struct SlopeGauge : GaugeDefaults {
    static constexpr std::string_view name = "slope";
    static constexpr std::string_view unit = "°";
    static constexpr GaugeNeeds needs{.bin = true};
    Region region;
    Bins columns;
    double diameter;

    explicit SlopeGauge(const GaugeSetting& setting)
        : region(setting.region()), columns(setting, 3 * setting.radius, true),
          diameter(2 * setting.radius) {}

    [[nodiscard]] size_t bins() const { return columns.count(); }

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        if (region.distance(it.position) <= 0) {
            const double share =
                fmin(fmax((it.position.z - columns.origin.z) / columns.size.z, 0.0), 1.0);
            raise_atomically(deposit.bins[columns.at(it.position)],
                             static_cast<uint32_t>(1 + share * 0x1p31));
        }
    }
    [[nodiscard]] glm::dvec3 read(const Collected& collected) const;
};

} // namespace tumble
