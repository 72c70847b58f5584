// The engine's per-particle loops that only look at the state.
#pragma once

#include "sim/engine/levels.hpp"
#include "sim/observing.hpp"
#include "sim/sort/counting_sort.hpp"

namespace tumble {

struct Observed {
    Space space;
    HotView hot;
    const Tag* tags;
    const Kind* kinds;
    Extras extras;

    [[nodiscard]] TUMBLE_PORTABLE Place place(uint32_t slot) const {
        return {space.wrapped(hot.cores[slot].point), tags[slot].kind};
    }
    [[nodiscard]] TUMBLE_PORTABLE Motion motion(uint32_t slot) const {
        return {hot.flows[slot].velocity, tags[slot].id};
    }
};

struct DrawParticles {
    Observed state;
    const Rates* rates;
    FrameBuffers buffers;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const Place place = state.place(slot);
        buffers.spheres[slot] = DrawnSphere::of(state.space.offset(place.point, glm::ivec3(0)),
                                                state.kinds[place.kind]);
        buffers.motions[slot] = state.motion(slot);
        if (buffers.fields != nullptr) {
            buffers.fields[slot] =
                DrawnFields::of(state.hot.flows[slot].inverse_mass, rates[slot].second.x);
        }
    }
};

struct UnpackParticles {
    Observed state;
    Place* places;
    Motion* motions;
    glm::vec4* extras;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        places[slot] = state.place(slot);
        motions[slot] = state.motion(slot);
        extras[slot] = extra_of(state.hot.flows[slot], state.hot.turns[slot], state.extras);
    }
};

struct EngineStatistics {
    Observed state;
    const Tally* tallies; ///< Of the latest sort, which may have had fewer particles.
    uint32_t sorted;
    glm::vec3 gravity_per_step;
    TUMBLE_PORTABLE Statistics operator[](uint32_t slot) const {
        const Place place = state.place(slot);
        const Kind kind = state.kinds[place.kind];
        const glm::vec3 spin =
            state.extras == Extras::spin ? state.hot.turns[slot].spin : glm::vec3(0);
        Statistics own =
            statistics_of(place, state.hot.flows[slot].velocity, kind, gravity_per_step,
                          slot < sorted ? tallies[slot].ticket : no_slot);
        own.kinetic_energy +=
            0.2F * kind.radius * kind.radius * glm::dot(spin, spin) / kind.inverse_mass;
        own.top_strain = extra_of(state.hot.flows[slot], state.hot.turns[slot], state.extras).w;
        return own;
    }
};

struct SearchContacts {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = 4;
    GridView grid;
    const Core* cores;
    const Tag* tags;
    float reach;
    ContactSink sink;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        auto add = [&](uint32_t other) { sink.add(tags[slot].id, tags[other].id); };
        if (sink.wants(tags[slot].id)) {
            grid.search(cores, slot, reach, 0, add);
        }
    }
};

struct CoverSites {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = 4;
    Lattice lattice;
    Space space;
    const Core* cores;
    std::uint8_t* covered;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const Core core = cores[slot];
        const glm::dvec3 centre = space.coordinates.to_metres(core.point);
        // A particle near a periodic face is also in the way beyond the opposite one.
        const glm::dvec3 across = -glm::sign(glm::dvec3(core.point)) * space.coordinates.extent();
        for (uint32_t image = 0; image < 8; ++image) {
            const glm::uvec3 axes(image & 1U, image >> 1U & 1U, image >> 2U);
            if (glm::all(glm::lessThan(axes, space.fold))) {
                lattice.visit_covered(centre + glm::dvec3(axes) * across, core.radius,
                                      [&](uint64_t site) { covered[site] = 1; });
            }
        }
    }
};

} // namespace tumble
