// Every kind of gauge, and a scene's readings.
#pragma once

#include "sim/gauges/amount.hpp"
#include "sim/gauges/load.hpp"
#include "sim/gauges/mixing.hpp"
#include "sim/gauges/probes.hpp"
#include "sim/gauges/slope.hpp"

namespace tumble {

/// `Quantity` counts through these.
using AnyGauge = std::variant<MassGauge, PackingGauge, FlowGauge, ForceGauge, TorqueGauge,
                              SlopeGauge, MixingGauge, HeightGauge, PressureGauge, FrontGauge>;

AnyGauge make_gauge(const GaugeSetting& setting);

/// Throws `ParameterError`, for a key under `key`.
void validate_gauge(const Scene& scene, const Gauge& gauge, const std::string& key);

/// The position in the scene's list of the wall that feeds it; the list's size for the domain's.
size_t gauged_wall(const Scene& scene, const Gauge& gauge, const std::string& key = {});

/// A gauge's latest value, and its mean. A gauge of one number has it in every component.
struct Reading {
    glm::dvec3 value{0};
    glm::dvec3 sum{0};
    double frames = 0; ///< In the sum.
    double since = 0;  ///< The `average_from` that the sum is for.

    [[nodiscard]] glm::dvec3 mean() const { return frames > 0 ? sum / frames : value; }
};

/// One number of a gauge.
struct Channel {
    std::string name;
    std::string_view unit;
    size_t gauge;
    int component;
};

std::vector<Channel> channels_of(const Scene& scene);

} // namespace tumble
