// A row of places for particles, and the search for those on one side of a surface.
#pragma once

#include "sim/portable.hpp"

#include <algorithm>
#include <span>

namespace tumble {

/// Evenly spaced points on a line.
struct SiteRow {
    glm::dvec3 first;
    glm::dvec3 step;
    uint32_t count;

    /// Sets the marks from `begin` up to `end` where `margin(site)` is negative. The margin must
    /// change by no more than the site moves, as a distance does, so one value settles a whole run.
    template <class Margin>
    void mark_negative(uint32_t begin, uint32_t end, std::span<char> marks,
                       const Margin& margin) const {
        const double pitch = 1.000001 * glm::length(step); // With room for rounding.
        const auto last = marks.begin() + end;
        for (auto at = std::find(marks.begin() + begin, last, 0); at != last;
             at = std::find(at, last, 0)) {
            const double value = margin(first + step * static_cast<double>(at - marks.begin()));
            const auto run = static_cast<std::ptrdiff_t>(
                fmin(std::abs(value) / pitch + 1, static_cast<double>(last - at)));
            at = value < 0 ? std::fill_n(at, run, 1) : at + run;
        }
    }
};

} // namespace tumble
