// The per-particle loops that only look at the state: for the picture, the plots and inspection.
#pragma once

#include "sim/spheres/kernels.hpp"

namespace tumble {

/// Lane l adds up every `lanes`-th item from l on. The shape is fixed, so sums repeat exactly.
template <class Source> struct SumLanes {
    Source source;
    uint32_t count;
    uint32_t lanes;
    Statistics* sums;
    TUMBLE_PORTABLE void operator()(uint32_t lane) const {
        Statistics sum;
        for (uint32_t i = lane; i < count; i += lanes) {
            sum.add(source[i]);
        }
        sums[lane] = sum;
    }
};

struct ParticleStatistics {
    MovedView moved;
    const Kind* kinds;
    glm::vec3 gravity_per_step; ///< Gravity times the length of a fixed-point step.
    TUMBLE_PORTABLE Statistics operator[](uint32_t i) const {
        const Place place = moved.places[i];
        const glm::vec3 velocity = moved.motions[i].velocity;
        const float mass = 1 / kinds[place.kind].inverse_mass;
        const glm::vec3 lowest = glm::sign(gravity_per_step) * static_cast<float>(half_span);
        const float square = glm::dot(velocity, velocity);
        const uint32_t ticket = moved.table.tallies[i].ticket;
        return {0.5F * mass * square,
                mass * glm::dot(gravity_per_step, lowest - glm::vec3(place.point)), square,
                ticket == 0 ? 1U : 0U, ticket + 1};
    }
};

struct WriteDrawn {
    MovedView moved;
    ManyKinds kinds;
    glm::vec3 unit;
    FrameBuffers buffers;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        const Place place = moved.places[i];
        const Motion motion = moved.motions[i];
        buffers.spheres[i] =
            DrawnSphere::of(glm::vec3(place.point) * unit, kinds.kinds[place.kind]);
        buffers.motions[i] = motion;
    }
};

struct FindParticle {
    MovedView moved;
    uint32_t id;
    StateBuffers found;
    TUMBLE_PORTABLE void operator()(uint32_t i) const {
        if (moved.motions[i].id == id) {
            *found.places = moved.places[i];
            *found.motions = moved.motions[i];
        }
    }
};

/// Counts every contact, and keeps as many as there is room for.
struct ListContacts {
    struct Append {
        ContactPair* pairs;
        uint32_t capacity;
        uint32_t* count;
        uint32_t own;
        TUMBLE_PORTABLE void operator()(const Place& /*other*/, const Motion& motion,
                                        glm::vec3 /*offset*/, float /*square*/) const {
            if (const uint32_t at = take_ticket(*count); at < capacity) {
                pairs[at] = {own, motion.id};
            }
        }
    };
    static constexpr uint32_t everyone = ~0U;

    SortedView sorted;
    ManyKinds kinds;
    glm::vec3 unit;
    Append append; ///< Its `own` picks the particle, or `everyone`.

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const uint32_t id = sorted.motions[slot].id;
        if (append.own == everyone || append.own == id) {
            const Place place = sorted.places[slot];
            OverlapFilter<ManyKinds, Append> contacts{sorted, kinds, unit, place, append};
            contacts.touch.own = id;
            for_each_neighbour(sorted, slot, place.point, contacts);
        }
    }
};

} // namespace tumble
