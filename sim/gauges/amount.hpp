// How much is in a region, and how much passes a plane.
#pragma once

#include "sim/gauges/gauge.hpp"

namespace tumble {

/// Of the particles whose centres are in the region.
struct MassGauge : GaugeDefaults {
    static constexpr std::string_view name = "mass";
    static constexpr std::string_view unit = "kg";
    Region region;

    explicit MassGauge(const GaugeSetting& setting) : region(setting.region()) {}

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        if (region.distance(it.position) <= 0) {
            deposit.sums->add(it.mass);
        }
    }
    [[nodiscard]] static glm::dvec3 read(const Collected& collected) {
        return glm::dvec3(collected.totals[0]);
    }
};

/// A sphere on the region's surface counts with the cap that is inside.
struct PackingGauge : GaugeDefaults {
    static constexpr std::string_view name = "packing";
    static constexpr std::string_view unit = {};
    static constexpr GaugeNeeds needs{.filled = true};
    Region region;
    double volume;
    double filling; ///< A particle's volume over its sphere's.

    explicit PackingGauge(const GaugeSetting& setting)
        : region(setting.region()),
          volume((region.form == Form::box ? setting.bounds() : region).volume()),
          filling(setting.scene.simulation.model == Model::liquid ? 8 / sphere_volume(1) : 1) {
        // A box that reaches a periodic face goes on beyond it, and holds all of a sphere there.
        const Domain& domain = setting.scene.domain;
        for (int axis = 0; axis < 3 && region.form == Form::box; ++axis) {
            if (domain.is_periodic(axis) && region.min[axis] <= domain.min[axis] &&
                region.max[axis] >= domain.max[axis]) {
                region.min[axis] -= 2 * setting.radius;
                region.max[axis] += 2 * setting.radius;
            }
        }
    }

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        const double depth = fmin(-region.distance(it.position) / it.radius, 1.0);
        if (depth > -1 && volume > 0) {
            deposit.sums->add(filling * sphere_volume(it.radius) / volume *
                              (2 + depth * (3 - depth * depth)) / 4);
        }
    }
    [[nodiscard]] static glm::dvec3 read(const Collected& collected) {
        return glm::dvec3(collected.totals[0]);
    }
};

/// The net mass whose centres crossed the plane during the frame, over the frame's time.
struct FlowGauge : GaugeDefaults {
    static constexpr std::string_view name = "flow";
    static constexpr std::string_view unit = "kg/s";
    static constexpr GaugeNeeds needs{.feed = Feed::moves};
    glm::dvec3 point;
    glm::dvec3 normal;
    double reach;
    double frame_time;

    explicit FlowGauge(const GaugeSetting& setting)
        : point(setting.gauge.plane_point.value() + setting.gauge.offset),
          normal(setting.gauge.plane_normal.value()), reach(setting.gauge.reach.value_or(INFINITY)),
          frame_time(setting.scene.simulation.frame_time) {}

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        const double from = glm::dot(it.before - point, normal);
        const double to = glm::dot(it.position - point, normal);
        if ((from > 0) != (to > 0) &&
            glm::distance(glm::mix(it.before, it.position, from / (from - to)), point) <= reach) {
            deposit.sums->add(to > 0 ? it.mass : -it.mass);
        }
    }
    [[nodiscard]] glm::dvec3 read(const Collected& collected) const {
        return glm::dvec3(collected.totals[0] / frame_time);
    }
};

} // namespace tumble
