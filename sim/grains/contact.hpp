// What a law of contact between grains is given, and what it gives back.
#pragma once

#include "sim/particles.hpp"
#include "sim/scene/scene.hpp"

namespace tumble {

/// The constants of two materials in contact. The law says what the stiffnesses, the dampings and
/// the cohesion mean.
struct alignas(16) GrainPair {
    float normal_stiffness;
    float tangential_stiffness;
    float normal_damping;
    float friction;
    float tangential_damping;
    float rolling_friction;
    float rolling_stiffness; ///< Negative for the contact's own; the same for the damping.
    float rolling_damping;
    float cohesion;
};

/// By the first material, then the second.
std::vector<GrainPair> grain_pairs(const Scene& scene);

/// Two materials, and the scene's `[[pair]]` for them.
struct MaterialPair {
    const Material& first;
    const Material& second;
    const PairSettings& own;

    /// The pair's own value, or else the geometric mean of those that the materials have.
    template <class Pick> [[nodiscard]] float mixed(const Pick& pick, double otherwise = 0) const {
        const std::optional<double> a = pick(first);
        const std::optional<double> b = pick(second);
        return static_cast<float>(
            pick(own).value_or(a && b ? std::sqrt(*a * *b) : a.value_or(b.value_or(otherwise))));
    }
};

/// A grain against another, or against a wall, which has no radius of its own.
struct Meeting {
    glm::vec3 normal; ///< Towards the grain.
    float overlap;
    float arm;    ///< From its centre to where friction acts.
    float radius; ///< Reduced, as the mass is.
    float mass;
    glm::vec3 velocity; ///< The grain's less the other's.
    glm::vec3 rims;     ///< The sum of each one's spin times its radius.
    glm::vec3 spin;     ///< The grain's less the other's.
};

/// A contact at one overlap.
struct Springs {
    bool touches;
    float elastic;              ///< N
    float damping;              ///< kg/s
    float tangential_stiffness; ///< N/m
    float tangential_damping;   ///< kg/s
    float pull_off;             ///< N; the most that cohesion pulls with.
};

/// The stiffest that a grain's contacts get, from which the time step follows.
struct Hardest {
    double normal_stiffness; ///< N/m
    double tangential_stiffness;
    double normal_rate; ///< 1/s; a dashpot over the reduced mass.
    double tangential_rate;
};

} // namespace tumble
