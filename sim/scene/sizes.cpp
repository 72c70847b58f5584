#include "sim/scene/sizes.hpp"

#include "sim/errors.hpp"
#include "sim/scene/region.hpp"

#include <ranges>

namespace tumble {
namespace {

constexpr int classes = 256;
constexpr double lognormal_width = 3; ///< Standard deviations from the median to either end.

using Weighted = std::vector<std::pair<double, double>>; ///< A radius, and its weight by number.

/// Between two sieves, mass is even in the logarithm of the size, as a grading curve is drawn.
Weighted sieved(const std::vector<double>& table) {
    Weighted all;
    const size_t gaps = table.size() / 2 - 1;
    const size_t each = std::max<size_t>(classes / gaps, 1);
    for (size_t gap = 0; gap < gaps; ++gap) {
        const double mass = table[2 * gap + 3] - table[2 * gap + 1];
        for (size_t i = 0; i < each && mass > 0; ++i) {
            const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(each);
            const double radius =
                table[2 * gap] / 2 * std::pow(table[2 * gap + 2] / table[2 * gap], share);
            all.emplace_back(radius, mass / sphere_volume(radius));
        }
    }
    return all;
}

Weighted spread(const Source& source, double largest) {
    Weighted all;
    for (int i = 0; i < classes; ++i) {
        const double share = (i + 0.5) / classes;
        const double deviations = lognormal_width * (2 * share - 1);
        all.push_back(source.distribution == Distribution::uniform
                          ? std::pair(std::lerp(largest / source.size_ratio, largest, share), 1.0)
                          : std::pair(largest * std::pow(source.size_ratio, share - 1),
                                      std::exp(-deviations * deviations / 2)));
    }
    return all;
}

} // namespace

Sizes Sizes::of(const Source& source, double radius) {
    const Weighted all = !source.sieve.values.empty() ? sieved(source.sieve.values)
                         : source.size_ratio > 1      ? spread(source, radius)
                                                      : Weighted{{radius, 1}};
    Sizes sizes;
    double total = 0;
    for (const auto& [own, weight] : std::views::reverse(all)) {
        sizes.radii.push_back(own);
        sizes.shares.push_back(total += weight);
    }
    for (double& share : sizes.shares) {
        share /= total;
    }
    return sizes;
}

size_t Sizes::pick(double share) const {
    return std::min<size_t>(std::ranges::upper_bound(shares, share) - shares.begin(),
                            shares.size() - 1);
}

double Sizes::mean_volume() const {
    double mean = 0;
    for (size_t i = 0; i < radii.size(); ++i) {
        mean += (shares[i] - share_before(i)) * sphere_volume(radii[i]);
    }
    return mean;
}

std::optional<double> largest_radius(const Source& source) {
    if (source.spacing) {
        return *source.spacing / 2;
    }
    return source.sieve.values.empty() ? source.radius : Sizes::of(source, 0).radii.front();
}

void validate_sizes(const Source& source, const std::string& prefix) {
    const std::vector<double>& table = source.sieve.values;
    if (source.spacing && (source.radius || !table.empty())) {
        throw ParameterError(prefix + ".spacing", "sets the size, so leave out radius and sieve");
    }
    if (table.empty()) {
        return;
    }
    if (source.radius || source.size_ratio != 1) {
        throw ParameterError(prefix + ".sieve",
                             "sets the sizes, so leave out radius and size_ratio");
    }
    bool good = table[0] > 0 && table[1] == 0 && (table.back() == 1 || table.back() == 100);
    for (size_t i = 2; i < table.size(); i += 2) {
        good = good && table[i] > table[i - 2] && table[i + 1] >= table[i - 1];
    }
    if (!good) {
        throw ParameterError(
            prefix + ".sieve",
            "expected rows of [opening in m, share of the mass that passes], from the "
            "finest sieve, which passes 0, to the coarsest, which passes 1 or 100");
    }
}

} // namespace tumble
