// Adds particles to a state on the host, and keeps its table of kinds and its ids in order.
#pragma once

#include "sim/particles.hpp"
#include "sim/scene/scene.hpp"

#include <map>
#include <span>

namespace tumble {

/// Of each material's kinds, the few that bound the rest in size, mass and quickness. The time
/// step follows from these alone.
class LimitingKinds {
public:
    void add(const Kind& kind);
    [[nodiscard]] std::vector<Kind> kinds() const;

private:
    std::map<uint32_t, std::array<Kind, 5>> by_material_;
};

std::vector<Kind> limiting_kinds(std::span<const Kind> kinds);

/// A liquid's particle is a cube of two radii. `density` replaces the material's.
Kind make_kind(const Scene& scene, double radius, size_t material, bool frozen,
               std::optional<double> density = {});

class Population {
public:
    Population(Particles& particles, std::vector<Origin>& origins);

    [[nodiscard]] const Particles& particles() const { return *particles_; }
    /// The kind's place in the table, where it is added if need be.
    uint32_t number_of(const Kind& kind);
    /// `share` is where in its region the particle starts, from 0 to 1 on each axis.
    void add(const Place& place, const Motion& motion, glm::vec4 extra, glm::dvec3 share);

private:
    Particles* particles_;
    std::vector<Origin>* origins_;
    std::map<Kind, uint32_t> numbers_;
};

} // namespace tumble
