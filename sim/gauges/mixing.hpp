// How well the materials in a region are mixed.
#pragma once

#include "sim/gauges/gauge.hpp"

#include <numeric>

namespace tumble {

/// The entropy of the materials within each bin, over that of all the bins together: 0 if no bin
/// holds two materials, and near 1 if they lie at random.
struct MixingGauge : GaugeDefaults {
    static constexpr std::string_view name = "mixing";
    static constexpr std::string_view unit = {};
    static constexpr GaugeNeeds needs{.bin = true};
    static constexpr uint32_t fewest = 30; ///< A bin with fewer says little, and is left out.
    Region region;
    Bins boxes;
    uint32_t materials;

    explicit MixingGauge(const GaugeSetting& setting)
        : region(setting.region()), boxes(setting, 8 * setting.radius, false),
          materials(static_cast<uint32_t>(setting.scene.materials.size())) {}

    [[nodiscard]] size_t bins() const { return boxes.count() * materials; }

    TUMBLE_PORTABLE void operator()(const Sample& it, const Deposit& deposit) const {
        if (region.distance(it.position) <= 0) {
            take_ticket(deposit.bins[boxes.at(it.position) * materials + it.material]);
        }
    }

    [[nodiscard]] glm::dvec3 read(const Collected& collected) const {
        std::vector<uint32_t> together(materials);
        double within = 0;
        for (size_t box = 0; box < boxes.count(); ++box) {
            const std::span<const uint32_t> counts =
                collected.bins.subspan(box * materials, materials);
            if (std::reduce(counts.begin(), counts.end()) >= fewest) {
                within += entropy(counts);
                std::ranges::transform(together, counts, together.begin(), std::plus());
            }
        }
        return glm::dvec3(within > 0 ? within / entropy(together) : 0);
    }

    /// Times the number of particles.
    static double entropy(std::span<const uint32_t> counts) {
        const double total = std::reduce(counts.begin(), counts.end());
        double sum = 0;
        for (const uint32_t count : counts) {
            sum -= count > 0 ? count * std::log(count / total) : 0;
        }
        return sum;
    }
};

} // namespace tumble
