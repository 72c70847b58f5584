#include "sim/measure.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <format>

namespace tumble {

Particles in_id_order(const Particles& particles) {
    Particles ordered{std::vector<Place>(particles.size()), std::vector<Motion>(particles.size()),
                      particles.kinds};
    for (uint32_t slot = 0; slot < particles.size(); ++slot) {
        const uint32_t id = particles.motions[slot].id;
        ordered.places.at(id) = particles.places[slot];
        ordered.motions.at(id) = particles.motions[slot];
    }
    return ordered;
}

Measurements measure(const Particles& particles, const Coordinates& coordinates) {
    const Particles ordered = in_id_order(particles);
    Measurements result;
    for (uint32_t id = 0; id < ordered.size(); ++id) {
        const Place& place = ordered.places[id];
        const double speed = glm::length(glm::dvec3(ordered.motions[id].velocity));
        result.kinetic_energy += 0.5 * speed * speed / ordered.kinds[place.kind].inverse_mass;
        result.max_speed = std::max(result.max_speed, speed);
        result.mean_position += coordinates.to_metres(place.point);
    }
    result.mean_position /= std::max(ordered.size(), 1U);
    return result;
}

std::string state_hash(const Particles& particles) {
    const Particles ordered = in_id_order(particles);
    const uint64_t places = XXH3_64bits(ordered.places.data(), ordered.size() * sizeof(Place));
    const uint64_t all =
        XXH3_64bits_withSeed(ordered.motions.data(), ordered.size() * sizeof(Motion), places);
    return std::format("{:016x}", all);
}

} // namespace tumble
