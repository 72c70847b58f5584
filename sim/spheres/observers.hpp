// The per-particle loops that only look at the state: for the picture, the plots and inspection.
#pragma once

#include "sim/observing.hpp"
#include "sim/spheres/kernels.hpp"

namespace tumble {

struct ParticleStatistics {
    MovedView moved;
    const Kind* kinds;
    glm::vec3 gravity_per_step; ///< Gravity times the length of a fixed-point step.
    TUMBLE_PORTABLE Statistics operator[](uint32_t i) const {
        const Place place = moved.places[i];
        return statistics_of(place, moved.motions[i].velocity, kinds[place.kind], gravity_per_step,
                             moved.table.tallies[i].ticket);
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

struct ListContacts {
    struct Append {
        const ContactSink& sink;
        uint32_t own;
        TUMBLE_PORTABLE void operator()(const Place& /*other*/, const Motion& motion,
                                        glm::vec3 /*offset*/, float /*square*/) const {
            sink.add(own, motion.id);
        }
    };

    SortedView sorted;
    ManyKinds kinds;
    glm::vec3 unit;
    ContactSink sink;

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const uint32_t index = sorted.indices[slot];
        if (const uint32_t id = sorted.motions[index].id; sink.wants(id)) {
            const Place place = sorted.places[index];
            OverlapFilter<ManyKinds, Append> contacts{sorted, kinds, unit, place, {sink, id}};
            for_each_neighbour(sorted, slot, place.point, contacts);
        }
    }
};

} // namespace tumble
