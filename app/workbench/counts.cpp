#include "app/workbench/counts.hpp"

#include "sim/scene/sizes.hpp"

#include <format>

namespace tumble {
namespace {

bool goes_by_count(const Fill& fill) { return fill.count && !largest_radius(fill); }

} // namespace

Changes scaled_counts(const Scene& scene, int64_t total) {
    double now = 0;
    for (const Fill& fill : scene.fills) {
        now += goes_by_count(fill) ? static_cast<double>(fill.count.value_or(0)) : 0;
    }
    Changes changes;
    for (size_t i = 0; i < scene.fills.size(); ++i) {
        if (goes_by_count(scene.fills[i])) {
            const double share =
                now > 0 ? static_cast<double>(scene.fills[i].count.value_or(0)) / now : 1;
            changes.emplace_back(std::format("particles.{}.count", i),
                                 int64_t{std::llround(share * static_cast<double>(total))});
        }
    }
    return changes;
}

std::vector<std::string> counts_to_suit(const Platform& platform, const Scene& scene) {
    if (scene.simulation.model == Model::grains) {
        return {}; // The size of grains is part of what such a scene shows.
    }
    // Smaller spheres also take shorter steps, so the work grows as the count to the power 4/3.
    // These anchors, two CPU threads and a card of 132 multiprocessors, run the demo in real time.
    const Device& device = *platform.device;
    const bool on_cpu = device.backend() == Backend::cpu;
    double total =
        (on_cpu ? 6e3 : 1e6) * std::pow(device.processors() / (on_cpu ? 2.0 : 132.0), 0.75);
    if (scene.simulation.model == Model::liquid) {
        // A liquid costs far more for each particle, so its scenes are only ever made smaller.
        if (!on_cpu || scene.fills.size() != 1 || !goes_by_count(scene.fills[0])) {
            return {};
        }
        total = std::min(total, static_cast<double>(scene.fills[0].count.value()));
    }
    if (platform.context && platform.context->info().software) {
        total = std::min(total, 5e4);
    }
    std::vector<std::string> settings;
    for (const auto& [key, value] : scaled_counts(scene, 1000 * std::llround(total / 1000))) {
        settings.push_back(key + '=' + to_text(value));
    }
    return settings;
}

} // namespace tumble
