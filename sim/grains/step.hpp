// The per-particle loops of the `grains` model: they fetch, call the law, and store.
#pragma once

#include "sim/engine/touch_walls.hpp"
#include "sim/grains/law.hpp"

namespace tumble {

struct GrainConstants {
    const GrainPair* pairs;
    uint32_t materials;
    float cling; ///< The most of any pair.

    [[nodiscard]] TUMBLE_PORTABLE const GrainPair& pair(uint32_t own, uint32_t other) const {
        return pairs[own * materials + other];
    }
};

/// What a contact needs of its two grains, besides where they are. `Meeting` explains the vectors.
struct Approach {
    float own_radius;
    float other_radius;
    float inverse_masses;
    glm::vec3 velocity;
    glm::vec3 rims;
    glm::vec3 spin;

    static TUMBLE_PORTABLE Approach of(const Mover& own, const Mover& other) {
        return {own.core.radius,
                other.core.radius,
                own.flow.inverse_mass + other.flow.inverse_mass,
                own.flow.velocity - other.flow.velocity,
                own.core.radius * own.turn.spin + other.core.radius * other.turn.spin,
                own.turn.spin - other.turn.spin};
    }
};

/// The push is a force and a torque.
template <class Law> struct GrainsOnWalls {
    static constexpr float merge_cosine = 0.98F; ///< Normals within 11° are one contact.
    GrainConstants constants;

    [[nodiscard]] TUMBLE_PORTABLE float reach(const Mover& /*own*/, bool was_touching) const {
        return was_touching ? constants.cling : 0;
    }
    static TUMBLE_PORTABLE float exposure(const Mover& /*own*/, float /*gap*/) { return 1; }

    TUMBLE_PORTABLE bool touch(const Stepping& stepping, const Mover& own, const WallTouch& wall,
                               float /*exposure*/, History& history, Rates& push,
                               Wrench& wrench) const {
        const float radius = own.core.radius;
        const Meeting meeting{wall.normal,
                              -wall.gap,
                              radius,
                              radius,
                              1 / own.flow.inverse_mass,
                              own.flow.velocity - wall.velocity,
                              radius * own.turn.spin,
                              own.turn.spin - wall.spin};
        const bool touches = Law::act(constants.pair(own.turn.material(), wall.material), meeting,
                                      stepping.pass.closes ? stepping.pass.time_step : 0, history,
                                      wrench.force, wrench.torque);
        push.first += glm::vec4(wrench.force, 0);
        push.second += glm::vec4(wrench.torque, 0);
        return touches;
    }
};

/// Velocity Verlet, with the second half of one step and the first half of the next in one pass.
template <class Law> struct StepGrains : PairKernel {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = Law::rolls ? 6 : 8;
    GrainConstants constants;

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        if (!stepping.is_halted()) {
            advance(slot,
                    [&](const Mover& own, const Row& row) { return meet_all(slot, own, row); });
        }
    }

    /// `from_grains` gives what the neighbours do to it.
    template <class FromGrains>
    TUMBLE_PORTABLE void advance(uint32_t slot, const FromGrains& from_grains) const {
        const Pass& pass = stepping.pass;
        Mover own = stepping.from.load(slot);
        if (own.flow.inverse_mass > 0) {
            const Rates rates =
                pass.has_forces ? find_rates(slot, own, from_grains) : stepping.rates[slot];
            if (pass.closes) {
                kick(own, rates);
            }
            if (pass.opens) {
                kick(own, rates);
                stepping.move(own, own.flow.velocity * pass.time_step, own.core.radius);
            } else {
                stepping.rates[slot] = rates;
            }
        } else if (!pass.opens) {
            stepping.rates[slot] = {};
        }
        stepping.to.store(slot, own);
    }

    TUMBLE_PORTABLE void kick(Mover& own, const Rates& rates) const {
        const float half = stepping.pass.time_step / 2;
        own.flow.velocity = stepping.advanced(own.flow.velocity, rates.first, half);
        own.turn.spin = stepping.advanced(own.turn.spin, rates.second, half);
    }

    /// The acceleration, and that of the spin.
    template <class FromGrains>
    [[nodiscard]] TUMBLE_PORTABLE Rates find_rates(uint32_t slot, const Mover& own,
                                                   const FromGrains& from_grains) const {
        const Row row = stepping.list.rows[slot];
        Wrench wrench = from_grains(own, row);
        const Rates push = stepping.push_on(slot, row);
        wrench = {wrench.force + glm::vec3(push.first), wrench.torque + glm::vec3(push.second)};
        const float inverse_mass = own.flow.inverse_mass;
        return {
            {wrench.force * inverse_mass + stepping.gravity + stepping.from_tool(own), 0},
            {wrench.torque * quick_divide(2.5F * inverse_mass, own.core.radius * own.core.radius),
             0}};
    }

    [[nodiscard]] TUMBLE_PORTABLE Wrench meet_all(uint32_t slot, const Mover& own,
                                                  const Row& row) const {
        Wrench wrench;
        const uint32_t stride = stepping.list.stride(row);
        const uint32_t end = row.first + row.count() * stride;
        uint32_t next = row.first != end ? stepping.list.entries[row.first] : 0;
        for (uint32_t at = row.first; at != end; at += stride) {
            const uint32_t entry = next;
            next = at + stride != end ? stepping.list.entries[at + stride] : 0;
            meet(slot, own, at, entry, wrench);
        }
        return wrench;
    }

    TUMBLE_PORTABLE void meet(uint32_t slot, const Mover& own, uint32_t at, uint32_t entry,
                              Wrench& wrench) const {
        const ListView& list = stepping.list;
        const uint32_t other = entry & ~ListView::touching;
        const bool was_touching = entry != other;
        const Core core = read_only(stepping.from.cores + other);
        // A contact most likely goes on, so all that it needs is fetched at once.
        Flow flow{};
        Turn turn{};
        History history;
        if (was_touching) {
            flow = read_only(stepping.from.flows + other);
            turn = read_only(stepping.from.turns + other);
            history = recall(at);
        }
        const glm::vec3 offset = stepping.space.offset(own.core.point, core.point);
        const float square = glm::dot(offset, offset);
        bool touches = may_touch(square, own.core.radius + core.radius, was_touching);
        if (touches) {
            if (!was_touching) {
                flow = read_only(stepping.from.flows + other);
                turn = read_only(stepping.from.turns + other);
            }
            touches = act(constants.pair(own.turn.material(), turn.material()),
                          Approach::of(own, {core, flow, turn}),
                          Apart::of(offset, square, slot, other), square, history, wrench);
            remember(at, history);
        }
        if (touches != was_touching) {
            list.entries[at] = entry ^ ListView::touching;
        }
    }

    [[nodiscard]] TUMBLE_PORTABLE bool may_touch(float square, float radii,
                                                 bool was_touching) const {
        const float reach = Law::sticks && was_touching ? radii + constants.cling : radii;
        return square < reach * reach;
    }

    TUMBLE_PORTABLE bool act(const GrainPair& pair, const Approach& it, const Apart& apart,
                             float square, History& history, Wrench& wrench) const {
        const float radii = it.own_radius + it.other_radius;
        const float overlap = quick_divide(radii * radii - square, radii + apart.distance);
        const Meeting meeting{apart.direction,
                              overlap,
                              Law::follows_contact ? it.own_radius - overlap / 2 : it.own_radius,
                              quick_divide(it.own_radius * it.other_radius, radii),
                              quick_divide(1, it.inverse_masses),
                              it.velocity,
                              it.rims,
                              it.spin};
        return Law::act(pair, meeting, stepping.pass.closes ? stepping.pass.time_step : 0, history,
                        wrench.force, wrench.torque);
    }

    [[nodiscard]] TUMBLE_PORTABLE History recall(uint32_t at) const {
        return {stepping.list.recall(at, 0),
                Law::rolls ? stepping.list.recall(at, 1) : glm::vec3(0)};
    }
    TUMBLE_PORTABLE void remember(uint32_t at, const History& history) const {
        stepping.list.remember(at, 0, history.sliding);
        if (Law::rolls) {
            stepping.list.remember(at, 1, history.rolling);
        }
    }
};

} // namespace tumble
