// The step of plain spheres, in an order that suits a CPU.
#pragma once

#include "sim/device/lanes.hpp"
#include "sim/spheres/kernels.hpp"

namespace tumble {

/// Collects the pairs of a group of spheres, and then puts them all through the law in one loop,
/// which is vectorised.
template <class Kinds> struct GroupedSpheres {
    static constexpr uint32_t group = 32;
    static constexpr uint32_t room = 256;
    StepSpheres<Kinds> step;

    struct Member {
        Place place;
        Motion motion;
        glm::vec3 acceleration;
        uint32_t old_key;
    };
    struct Pair {
        uint32_t member;
        uint32_t other;
    };
    using Members = std::array<Member, group>;

    TUMBLE_VECTORISED void run(uint32_t first, uint32_t end) const {
        const SortedView sorted = step.sorted;
        Members members{};
        std::array<Pair, room> pairs{};
        for (; first < end; first += group) {
            const uint32_t size = std::min(end - first, group);
            uint32_t count = 0;
            for (uint32_t k = 0; k != size; ++k) {
                const Place place = sorted.places[sorted.indices[first + k]];
                const Motion motion = sorted.motions[sorted.indices[first + k]];
                members[k] = {place, motion,
                              step.from_ball(place, motion) + step.from_tool(place, motion),
                              step.key_of(place)};
                const auto note = [&](uint32_t other) {
                    pairs[count++] = {k, other};
                    if (count == room) {
                        meet(pairs, std::exchange(count, 0), members);
                    }
                };
                for_each_neighbour(sorted, first + k, place.point, note);
            }
            meet(pairs, count, members);
            for (uint32_t k = 0; k != size; ++k) {
                step.advance(members[k].place, members[k].motion, members[k].acceleration);
            }
            // Each store counts atomically, which would keep the loop above from running ahead.
            for (uint32_t k = 0; k != size; ++k) {
                step.moved.store(first + k, members[k].place, members[k].motion,
                                 members[k].old_key);
            }
        }
    }

    void meet(const std::array<Pair, room>& pairs, uint32_t count, Members& members) const {
        const StepSpheres<Kinds> local = step;
        Lanes<glm::vec3, room> offsets;
        Lanes<glm::vec3, room> velocities;
        Lanes<Contact, room> contacts;
        Lanes<glm::vec3, room> results;
        for (uint32_t k = 0; k != count; ++k) {
            const Member& own = members[pairs[k].member];
            const Place place = local.sorted.places[pairs[k].other];
            const Motion motion = local.sorted.motions[pairs[k].other];
            const glm::vec3 offset = glm::vec3(place.point - own.place.point) * local.unit;
            offsets.set(k, Apart::made_distinct(offset, place.point == own.place.point,
                                                own.motion.id, motion.id));
            velocities.set(k, motion.velocity - own.motion.velocity);
            contacts.set(k, local.kinds.contact(local.law, own.place.kind, place.kind));
        }
        for (uint32_t k = 0; k < count; ++k) {
            const Contact contact = contacts.get(k);
            const glm::vec3 offset = offsets.get(k);
            const float square = glm::dot(offset, offset);
            const Apart apart = Apart::of_distinct(offset, square);
            const glm::vec3 push =
                contact_acceleration(contact, apart.direction, apart.distance, velocities.get(k));
            results.set(k, push * (square < contact.reach * contact.reach ? 1.0F : 0.0F));
        }
        for (uint32_t k = 0; k != count; ++k) {
            members[pairs[k].member].acceleration += results.get(k);
        }
    }
};

} // namespace tumble
