// The per-particle loops of the `spheres` model: they fetch, call the law, and store.
#pragma once

#include "sim/grid/cell_order.hpp"
#include "sim/solver.hpp"
#include "sim/spheres/law.hpp"

namespace tumble {

/// All spheres are alike, so one precomputed contact serves every pair.
struct OneKind {
    Kind kind;
    Contact same;
    [[nodiscard]] TUMBLE_PORTABLE float radius(uint32_t /*kind*/) const { return kind.radius; }
    [[nodiscard]] TUMBLE_PORTABLE Contact contact(const SpheresLaw& /*law*/, uint32_t /*own*/,
                                                  uint32_t /*other*/) const {
        return same;
    }
};

struct ManyKinds {
    const Kind* kinds;
    [[nodiscard]] TUMBLE_PORTABLE float radius(uint32_t kind) const { return kinds[kind].radius; }
    [[nodiscard]] TUMBLE_PORTABLE Contact contact(const SpheresLaw& law, uint32_t own,
                                                  uint32_t other) const {
        return contact_between(law, kinds[own], kinds[other]);
    }
};

/// Calls `touch(other_place, other_motion, offset, distance²)` for each sphere that overlaps `own`.
template <class Kinds, class Touch> struct OverlapFilter {
    const SortedView& sorted;
    const Kinds& kinds;
    glm::vec3 unit;
    Place own;
    Touch touch;

    TUMBLE_PORTABLE void operator()(uint32_t index) {
        const Place other = sorted.places[index];
        const Motion motion = sorted.motions[index];
        const glm::vec3 offset = glm::vec3(other.point - own.point) * unit;
        const float square = glm::dot(offset, offset);
        const float reach = kinds.radius(own.kind) + kinds.radius(other.kind);
        if (square < reach * reach) {
            touch(other, motion, offset, square);
        }
    }
};

template <class Kinds> struct ContactSum {
    const SpheresLaw& law;
    const Kinds& kinds;
    uint32_t kind;
    Motion own;
    glm::vec3 acceleration;

    TUMBLE_PORTABLE void operator()(const Place& other, const Motion& motion, glm::vec3 offset,
                                    float square) {
        const Apart apart = Apart::of(offset, square, own.id, motion.id);
        acceleration += contact_acceleration(kinds.contact(law, kind, other.kind), apart.direction,
                                             apart.distance, motion.velocity - own.velocity);
    }
};

/// One whole step of one sphere: forces, motion, and its count in the next sort.
template <class Kinds> struct StepSpheres {
    static constexpr uint32_t threads = search_threads;
    static constexpr uint32_t blocks = 2;
    SortedView sorted;
    MovedView moved;
    SpheresLaw law;
    Kinds kinds;
    glm::vec3 unit; ///< m per fixed-point step
    glm::vec3 steps_per_metre;
    const StepInputs* inputs;
    volatile uint32_t* unstable;
    uint32_t step; ///< Within the batch.

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const uint32_t index = sorted.indices[slot];
        Place place = sorted.places[index];
        Motion motion = sorted.motions[index];
        OverlapFilter<Kinds, ContactSum<Kinds>> contacts{
            sorted,
            kinds,
            unit,
            place,
            {law, kinds, place.kind, motion, from_ball(place, motion) + from_tool(place, motion)}};
        for_each_neighbour(sorted, slot, place.point, contacts);
        const uint32_t old_key = key_of(place);
        advance(place, motion, contacts.touch.acceleration);
        moved.store(slot, place, motion, old_key);
    }

    [[nodiscard]] TUMBLE_PORTABLE uint32_t key_of(const Place& place) const {
        return sorted.grid.key(sorted.grid.subcell(place.point));
    }

    TUMBLE_PORTABLE void advance(Place& place, Motion& motion, glm::vec3 acceleration) const {
        motion.velocity = kick(law, motion.velocity, acceleration);

        const float radius = kinds.radius(place.kind);
        const glm::vec3 stride = motion.velocity * law.time_step;
        if (!(glm::dot(stride, stride) <= 4 * radius * radius)) {
            // The run is over. Stopping the sphere keeps the steps already queued harmless.
            motion.velocity = glm::vec3(0);
            if (*unstable == 0) {
                *unstable = inputs->frame + 1;
            }
        }
        TUMBLE_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const int32_t limit = half_span - round_to_int(radius * steps_per_metre[axis]);
            drift(law, place.point[axis], motion.velocity[axis], steps_per_metre[axis], limit);
        }
    }

    [[nodiscard]] TUMBLE_PORTABLE float time_in_frame() const {
        return static_cast<float>(inputs->first_step + step) * law.time_step;
    }

    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 from_tool(const Place& place,
                                                      const Motion& motion) const {
        return inputs->tool.acceleration(glm::vec3(place.point) * unit, motion.velocity,
                                         time_in_frame(), law.gravity);
    }

    /// The ball touches a sphere as one of the sphere's own kind would, but never attracts.
    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 from_ball(const Place& place,
                                                      const Motion& motion) const {
        const Path ball = inputs->ball;
        if (ball.radius == 0 && ball.growth == 0) {
            return glm::vec3(0);
        }
        const float time = time_in_frame();
        const glm::vec3 offset = ball.centre + ball.velocity * time - glm::vec3(place.point) * unit;
        const float reach = ball.radius + ball.growth * time + kinds.radius(place.kind);
        const float square = glm::dot(offset, offset) + Apart::coincident;
        if (square >= reach * reach) {
            return glm::vec3(0);
        }
        Contact contact = kinds.contact(law, place.kind, place.kind);
        contact.reach = reach;
        contact.attraction = 0;
        const float inverse_length = inverse_sqrt(square);
        return contact_acceleration(contact, offset * inverse_length, square * inverse_length,
                                    ball.velocity - motion.velocity);
    }
};

struct StoreInputs {
    StepInputs value;
    StepInputs* to;
    TUMBLE_PORTABLE void operator()(uint32_t /*i*/) const { *to = value; }
};

} // namespace tumble
