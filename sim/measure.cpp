#include "sim/measure.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <format>
#include <numeric>

namespace tumble {

std::vector<uint32_t> id_order(const Particles& particles) {
    const auto id_in = [&](uint32_t slot) { return particles.motions[slot].id; };
    if (particles.next_id > uint64_t{8} * particles.size()) {
        std::vector<uint32_t> slots(particles.size());
        std::iota(slots.begin(), slots.end(), 0U);
        tbb::parallel_sort(slots, [&](uint32_t a, uint32_t b) { return id_in(a) < id_in(b); });
        return slots;
    }
    constexpr uint32_t unused = ~0U;
    std::vector<uint32_t> slots(particles.next_id, unused);
    tbb::parallel_for(0U, particles.size(), [&](uint32_t slot) { slots.at(id_in(slot)) = slot; });
    std::erase(slots, unused);
    return slots;
}

Particles in_id_order(const Particles& particles) {
    const std::vector<uint32_t> slots = id_order(particles);
    Particles ordered{particles.places,  particles.motions,    particles.kinds,
                      particles.next_id, particles.extras_are, particles.extras};
    tbb::parallel_for(0U, particles.size(), [&](uint32_t i) {
        ordered.places[i] = particles.places[slots[i]];
        ordered.motions[i] = particles.motions[slots[i]];
        if (particles.has_extras()) {
            ordered.extras[i] = particles.extras[slots[i]];
        }
    });
    return ordered;
}

Measurements measure(const Particles& particles, const Coordinates& coordinates) {
    const Particles ordered = in_id_order(particles);
    Measurements result;
    const double count = ordered.size();
    glm::dvec3 mean(0);
    glm::dvec3 mean_square(0);
    for (uint32_t i = 0; i < ordered.size(); ++i) {
        const Place& place = ordered.places[i];
        const double speed = glm::length(glm::dvec3(ordered.motions[i].velocity));
        result.kinetic_energy += 0.5 * speed * speed / ordered.kinds[place.kind].inverse_mass;
        const glm::dvec3 rim =
            glm::dvec3(ordered.spin(i)) * double{ordered.kinds[place.kind].radius};
        result.rotational_energy +=
            0.2 * glm::dot(rim, rim) / ordered.kinds[place.kind].inverse_mass;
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
    Particles ordered = in_id_order(particles);
    // A kind's place in the table depends on the order in which the particles were made.
    for (Place& place : ordered.places) {
        place.kind = std::bit_cast<uint32_t>(ordered.kinds[place.kind].radius);
    }
    for (size_t i = 0; i < ordered.extras.size() && ordered.extras_are == Extras::liquid; ++i) {
        // As finely as an exported density keeps it.
        ordered.extras[i] = glm::vec4(std::round(ordered.extras[i].w * 0x1p26F) + 0.0F);
    }
    uint64_t hash = 0;
    const auto add = [&](const auto& values) {
        hash = XXH3_64bits_withSeed(values.data(), values.size() * sizeof(values[0]), hash);
    };
    add(ordered.places);
    add(ordered.motions);
    add(ordered.extras);
    return std::format("{:016x}", hash);
}

} // namespace tumble
