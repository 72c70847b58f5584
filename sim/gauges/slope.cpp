#include "sim/gauges/slope.hpp"

#include <algorithm>

namespace tumble {
namespace {

/// Heights over two coordinates: z = mean.z + gradient · (xy - mean.xy).
struct Fit {
    glm::dvec3 mean{0};
    glm::dvec2 gradient{0};

    explicit Fit(const std::vector<glm::dvec3>& points) {
        for (const glm::dvec3 point : points) {
            mean += point / static_cast<double>(points.size());
        }
        glm::dmat2 spread(0);
        glm::dvec2 rise(0);
        for (const glm::dvec3 point : points) {
            const glm::dvec2 offset(point - mean);
            spread += glm::outerProduct(offset, offset);
            rise += offset * (point.z - mean.z);
        }
        // Points in one line have no slope across it.
        const double size = spread[0][0] + spread[1][1];
        gradient =
            size > 0 ? glm::inverse(spread / size + glm::dmat2(1e-9)) * rise / size : glm::dvec2(0);
    }

    [[nodiscard]] double miss(glm::dvec3 point) const {
        return std::abs(point.z - mean.z - glm::dot(gradient, glm::dvec2(point - mean)));
    }
};

} // namespace

glm::dvec3 SlopeGauge::read(const Collected& collected) const {
    const bool is_heap = region.form == Form::cone && std::abs(region.side.axis.z) == 1;
    std::vector<glm::dvec3> tops;
    for (uint32_t bin = 0; bin < collected.bins.size(); ++bin) {
        const glm::uvec2 at(bin % columns.shape.x, bin / columns.shape.x);
        const glm::dvec3 top =
            columns.origin +
            columns.size * glm::dvec3(glm::dvec2(at) + 0.5, collected.bins[bin] * 0x1p-31);
        if (collected.bins[bin] != 0) {
            tops.push_back(is_heap ? glm::dvec3(region.side.flattened(top).y, 0, top.z) : top);
        }
    }
    if (tops.size() < 3) {
        return glm::dvec3(0);
    }
    // Grains that have rolled out over the floor are no part of a heap.
    const double floor = std::ranges::min(tops, {}, &glm::dvec3::z).z + diameter;
    const auto on_floor = [&](glm::dvec3 it) { return it.z < floor; };
    if (is_heap && std::ssize(tops) - std::ranges::count_if(tops, on_floor) > 20) {
        std::erase_if(tops, on_floor);
    }
    // Nor are those in flight: each round leaves out what lies far from the last round's fit.
    Fit fit(tops);
    for (int round = 0; round < 4; ++round) {
        const auto middle = tops.begin() + std::ssize(tops) / 2;
        std::ranges::nth_element(tops, middle, {}, [&](glm::dvec3 it) { return fit.miss(it); });
        const double limit = 3 * fit.miss(*middle) + diameter / 2;
        std::erase_if(tops, [&](glm::dvec3 it) { return fit.miss(it) > limit; });
        fit = Fit(tops);
    }
    return glm::dvec3(
        glm::degrees(std::atan(is_heap ? -fit.gradient.x : glm::length(fit.gradient))));
}

} // namespace tumble
