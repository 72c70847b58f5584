// A source's spread of sizes, as a finite number of classes.
#pragma once

#include "sim/scene/surroundings.hpp"

namespace tumble {

struct Sizes {
    std::vector<double> radii;  ///< From the largest down.
    std::vector<double> shares; ///< By number: of this class and all before it. The last is 1.

    /// `radius` is the largest, unless the source has a sieve table.
    static Sizes of(const Source& source, double radius);

    /// The class that a share from 0 to 1 falls in.
    [[nodiscard]] size_t pick(double share) const;
    [[nodiscard]] double share_before(size_t number) const {
        return number == 0 ? 0 : shares[number - 1];
    }
    [[nodiscard]] double mean_volume() const;
};

/// The source's largest radius, unless that is to follow from a count.
std::optional<double> largest_radius(const Source& source);

/// Throws `ParameterError`, for a key under `prefix`.
void validate_sizes(const Source& source, const std::string& prefix);

} // namespace tumble
