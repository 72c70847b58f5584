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
    const double count = ordered.size();
    glm::dvec3 mean(0);
    glm::dvec3 mean_square(0);
    for (uint32_t id = 0; id < ordered.size(); ++id) {
        const Place& place = ordered.places[id];
        const double speed = glm::length(glm::dvec3(ordered.motions[id].velocity));
        result.kinetic_energy += 0.5 * speed * speed / ordered.kinds[place.kind].inverse_mass;
        result.max_speed = std::max(result.max_speed, speed);
        result.mass += 1.0 / ordered.kinds[place.kind].inverse_mass;
        const glm::dvec3 offset = glm::dvec3(place.point) * coordinates.unit;
        mean += offset / count;
        mean_square += offset * offset / count;
    }
    result.mean_position = coordinates.centre + mean;
    result.spread = glm::sqrt(glm::max(mean_square - mean * mean, 0.0));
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
