// The step of grains, in an order that suits a CPU.
#pragma once

#include "sim/device/lanes.hpp"
#include "sim/grains/step.hpp"

namespace tumble {

/// A CPU cannot foresee which neighbours touch. So for a group of grains it picks those out without
/// a branch, and then puts all their contacts through the law in one loop, which is vectorised.
template <class Law> struct GroupedStep {
    static constexpr uint32_t group = 64;
    static constexpr uint32_t room = 256;
    using Wrenches = std::array<Wrench, group>;
    StepGrains<Law> step;

    struct Picked {
        std::array<uint32_t, room> slots;
        std::array<uint32_t, room> places; ///< In the list.
    };

    TUMBLE_VECTORISED void run(uint32_t first, uint32_t end) const {
        for (; first < end && !step.stepping.is_halted(); first += group) {
            const uint32_t last = std::min(first + group, end);
            Wrenches wrenches{};
            if (step.stepping.pass.has_forces) {
                pick(first, last, wrenches);
            }
            for (uint32_t slot = first; slot != last; ++slot) {
                step.advance(slot, [&](const Mover& /*own*/, const Row& /*row*/) {
                    return wrenches[slot - first];
                });
            }
        }
    }

    void pick(uint32_t first, uint32_t end, Wrenches& wrenches) const {
        const Space space = step.stepping.space;
        const Core* const cores = step.stepping.from.cores;
        const uint32_t* const entries = step.stepping.list.entries;
        Picked picked; // NOLINT(*-member-init): it is written before it is read.
        uint32_t count = 0;
        for (uint32_t slot = first; slot != end; ++slot) {
            const Row row = step.stepping.list.rows[slot]; // On a CPU it lies in one piece.
            const Core own = cores[slot];
            for (uint32_t at = row.first; at != row.first + row.count(); ++at) {
                const uint32_t entry = entries[at];
                picked.slots[count] = slot;
                picked.places[count] = at;
                count +=
                    static_cast<uint32_t>(space.overlap(own, cores[entry & ~ListView::touching])) |
                    entry / ListView::touching;
                if (count == room) {
                    meet(picked, std::exchange(count, 0), first, wrenches);
                }
            }
        }
        meet(picked, count, first, wrenches);
    }

    void meet(Picked& picked, uint32_t count, uint32_t first, Wrenches& wrenches) const {
        const Stepping& stepping = step.stepping;
        uint32_t* const entries = stepping.list.entries;
        Lanes<glm::vec3, room> offsets;
        Lanes<Approach, room> approaches;
        // Rolling and cohesion come last in these two.
        Lanes<GrainPair, room,
              Law::rolls ? sizeof(GrainPair) : offsetof(GrainPair, rolling_friction)>
            pairs;
        Lanes<History, room, Law::rolls ? sizeof(History) : offsetof(History, rolling)> histories;
        Lanes<Wrench, room> results;
        Lanes<uint32_t, room> flags;
        uint32_t near = 0;
        for (uint32_t k = 0; k != count; ++k) {
            const uint32_t slot = picked.slots[k];
            const uint32_t at = picked.places[k];
            const bool was_touching = entries[at] >= ListView::touching;
            const uint32_t other = entries[at] &= ~ListView::touching;
            const Mover own = stepping.from.load(slot);
            const Mover theirs = stepping.from.load(other);
            const glm::vec3 offset = stepping.space.offset(own.core.point, theirs.core.point);
            const float square = glm::dot(offset, offset);
            if (step.may_touch(square, own.core.radius + theirs.core.radius, was_touching)) {
                offsets.set(near, Apart::made_distinct(offset, square == 0, slot, other));
                approaches.set(near, Approach::of(own, theirs));
                pairs.set(near, step.constants.pair(own.turn.material(), theirs.turn.material()));
                histories.set(near, was_touching ? step.recall(at) : History());
                picked.slots[near] = slot;
                picked.places[near++] = at;
            }
        }
        const StepGrains<Law> local = step;
        for (uint32_t k = 0; k < near; ++k) {
            const glm::vec3 offset = offsets.get(k);
            const float square = glm::dot(offset, offset);
            History history = histories.get(k);
            Wrench wrench;
            const bool touches =
                local.act(pairs.get(k), approaches.get(k), Apart::of_distinct(offset, square),
                          square, history, wrench);
            histories.set(k, history);
            results.set(k, wrench);
            flags.set(k, touches ? ListView::touching : 0);
        }
        for (uint32_t k = 0; k != near; ++k) {
            step.remember(picked.places[k], histories.get(k));
            entries[picked.places[k]] |= flags.get(k);
            Wrench& sum = wrenches[picked.slots[k] - first];
            sum = {sum.force + results.get(k).force, sum.torque + results.get(k).torque};
        }
    }
};

} // namespace tumble
