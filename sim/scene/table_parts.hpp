// What the two halves of the parameter table share.
#pragma once

#include "sim/scene/table_builder.hpp"

namespace tumble::rows {

constexpr Range anywhere{-1e6, 1e6};
constexpr Range name_length{0, 64};
constexpr Effect restart = Effect::restart;
constexpr Effect picture = Effect::picture;

/// Slider ranges that follow the size of the domain.
struct Scale {
    Range inside;
    double length;

    explicit Scale(const Domain& domain)
        : inside{std::min({domain.min.x, domain.min.y, domain.min.z}),
                 std::max({domain.max.x, domain.max.y, domain.max.z})},
          length(glm::length(domain.max - domain.min) / std::sqrt(3.0)) {}
};

/// Adds the rows of every entry of every list.
void describe_lists(Scene& scene, std::vector<Parameter>& rows);

} // namespace tumble::rows
