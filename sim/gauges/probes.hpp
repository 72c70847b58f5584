// The gauges that look from a point: a liquid's height and pressure, and how far a front has come.
#pragma once

#include "sim/gauges/gauge.hpp"
#include "sim/liquid/liquid.hpp"

namespace tumble {

struct Probe : GaugeDefaults {
    glm::dvec3 point;
    double spacing;

    explicit Probe(const GaugeSetting& setting)
        : point(setting.gauge.point.value() + setting.gauge.offset), spacing(2 * setting.radius) {}
};

/// The wetted length of an upright wire from the point, which is what a wave gauge reads.
struct HeightGauge : Probe {
    static constexpr std::string_view name = "height";
    static constexpr std::string_view unit = "m";
    static constexpr GaugeNeeds needs{.point = true, .liquid = true};
    glm::dvec2 image; ///< Of the point, in or across the nearest side of the domain on each axis.

    explicit HeightGauge(const GaugeSetting& setting) : Probe(setting) {
        const Domain& domain = setting.scene.domain;
        for (int axis = 0; axis < 2; ++axis) {
            const double period = domain.max[axis] - domain.min[axis];
            const bool low = point[axis] < domain.min[axis] + period / 2;
            image[axis] = domain.is_periodic(axis)
                              ? point[axis] + (low ? period : -period)
                              : 2 * (low ? domain.min : domain.max)[axis] - point[axis];
        }
    }

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        // A tent on each axis adds up to exactly one over any lattice of the spacing.
        const auto tent = [&](glm::dvec2 centre) {
            return glm::max(2.0 - glm::abs(glm::dvec2(it.position) - centre) / spacing, 0.0) / 4.0;
        };
        const glm::dvec2 weights = tent(point) + tent(image);
        const double length = fmin(it.position.z + it.radius - point.z, spacing);
        if (length > 0 && weights.x * weights.y > 0) {
            deposit.sums->add(weights.x * weights.y * length);
        }
    }
    [[nodiscard]] static glm::dvec3 read(const Collected& collected) {
        return glm::dvec3(collected.totals[0]);
    }
};

/// The kernel's mean of the pressures near the point, each carried there as in liquid at rest.
struct PressureGauge : Probe {
    static constexpr std::string_view name = "pressure";
    static constexpr std::string_view unit = "Pa";
    static constexpr GaugeNeeds needs{.point = true, .liquid = true};
    LiquidLaw law;

    explicit PressureGauge(const GaugeSetting& setting)
        : Probe(setting), law(make_liquid_law(setting.scene, setting.radius)) {}

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        const glm::vec3 offset = point - it.position;
        if (const double weight = law.weight(law.nearness(glm::length(offset))); weight > 0) {
            deposit.sums[0].add(weight);
            deposit.sums[1].add(
                weight * (law.pressure(it.extra.w) + it.mass / (spacing * spacing * spacing) *
                                                         glm::dot(law.held_gravity, offset)));
        }
    }
    /// A point that the liquid hardly reaches is in the air.
    [[nodiscard]] static glm::dvec3 read(const Collected& it) {
        return glm::dvec3(it.totals[0] > 0.1 ? it.totals[1] / it.totals[0] : 0);
    }
};

/// From the point to the far end of the main body, along the direction. What is cut off from that
/// by two empty diameters is spray.
struct FrontGauge : Probe {
    static constexpr std::string_view name = "front";
    static constexpr std::string_view unit = "m";
    static constexpr GaugeNeeds needs{.point = true, .direction = true};
    Region region;
    glm::dvec3 direction;
    double range; ///< No particle is further from the point.

    explicit FrontGauge(const GaugeSetting& setting)
        : Probe(setting), region(setting.region()),
          direction(glm::normalize(setting.gauge.direction)),
          range(glm::distance(setting.scene.domain.min, setting.scene.domain.max) + spacing) {
        spacing = std::max(spacing, range / 1e5);
    }

    /// For each slice, a count and the furthest reach.
    [[nodiscard]] size_t bins() const { return 2 * (static_cast<size_t>(2 * range / spacing) + 1); }

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        const double along = glm::dot(it.position - point, direction) + it.radius + range;
        if (region.distance(it.position) <= 0 && along >= 0 && along < 2 * range) {
            uint32_t* const slice = deposit.bins + 2 * static_cast<size_t>(along / spacing);
            take_ticket(slice[0]);
            raise_atomically(slice[1], static_cast<uint32_t>(along / range * 0x1p30));
        }
    }

    [[nodiscard]] glm::dvec3 read(const Collected& collected) const {
        const std::span<const uint32_t> slices = collected.bins;
        size_t last = 0;
        for (size_t i = 0; i < slices.size(); i += 2) {
            last = slices[i] > slices[last] ? i : last;
        }
        for (size_t i = last; i < slices.size() && i <= last + 4; i += 2) {
            last = slices[i] > 0 ? i : last;
        }
        return glm::dvec3(slices[last] > 0 ? slices[last + 1] * 0x1p-30 * range - range : 0);
    }
};

} // namespace tumble
