// What every kind of gauge is given: a particle at a time on the device, and the totals on the
// host.
#pragma once

#include "sim/particles.hpp"
#include "sim/scene/region.hpp"

#include <span>

namespace tumble {

/// Adds in whole numbers, so that the total does not depend on the order. It resolves 2⁻⁶⁰.
struct ExactSum {
    std::array<int64_t, 3> limbs; ///< Of 1, 2⁻³⁰ and 2⁻⁶⁰.

    TUMBLE_PORTABLE void add(double value) {
        TUMBLE_UNROLL
        for (int64_t& limb : limbs) {
            const double whole = fabs(value) < 0x1p62 ? rint(value) : 0;
            if (whole != 0) {
                add_atomically(limb, static_cast<int64_t>(whole));
            }
            value = (value - whole) * 0x1p30;
        }
    }

    [[nodiscard]] double value() const {
        const glm::dvec3 parts(limbs[0], limbs[1], limbs[2]);
        return parts.x + (parts.y + parts.z * 0x1p-30) * 0x1p-30;
    }
};

/// A gauge or a wall has this many sums, each in stripes so that threads seldom meet on one.
constexpr uint32_t sums_per_meter = 6;
constexpr uint32_t sum_stripes = 64;
using Totals = std::array<double, sums_per_meter>;

struct Sample {
    glm::dvec3 position;
    glm::dvec3 before; ///< For `Feed::moves`: where it was when that last looked.
    double radius;
    double mass;
    uint32_t material;
    glm::vec4 extra; ///< The model's own fields.
};

struct Deposit {
    ExactSum* sums;
    uint32_t* bins;
};

struct GaugeSetting {
    const Scene& scene;
    const Gauge& gauge;
    double radius;  ///< The largest.
    uint32_t steps; ///< In the frame.
    uint32_t particles;

    [[nodiscard]] Region region() const { return Region::of(gauge, scene.domain); }
    /// The part of the region's bounding box that is in the domain.
    [[nodiscard]] Region bounds() const {
        return region().bounds_within({scene.domain.min, scene.domain.max});
    }
};

struct Collected {
    Totals totals;
    std::span<const uint32_t> bins;
};

/// A gauge derives from this, and has a `name`, a `unit`, a constructor from `GaugeSetting`, an
/// `operator()(Sample, Deposit)` unless a wall feeds it, and `read(Collected)`.
struct GaugeDefaults {
    static constexpr GaugeNeeds needs{};
    static constexpr int components = 1;
    [[nodiscard]] static size_t bins() { return 0; }
};

/// Boxes over a region, for gauges that look at its parts.
struct Bins {
    glm::dvec3 origin;
    glm::dvec3 size;
    glm::uvec3 shape;

    /// At least `width` wide, and so few that their memory follows the particle count.
    /// With `columns`, each spans the whole height.
    Bins(const GaugeSetting& setting, double width, bool columns);

    [[nodiscard]] size_t count() const { return size_t{shape.x} * shape.y * shape.z; }
    [[nodiscard]] TUMBLE_PORTABLE uint32_t at(glm::dvec3 point) const {
        const glm::uvec3 bin =
            glm::clamp((point - origin) / size, glm::dvec3(0), glm::dvec3(shape - 1U));
        return (bin.z * shape.y + bin.y) * shape.x + bin.x;
    }
};

} // namespace tumble
