// Finds where a particle touches the walls, for any model. Pieces that meet must act as one
// surface: each place of contact counts once, and hands its history on as it moves between them.
#pragma once

#include "sim/engine/physics.hpp"

namespace tumble {

struct WallTouch {
    glm::vec3 normal; ///< From the wall to the particle.
    float gap;
    glm::vec3 velocity; ///< Of the wall's surface there.
    glm::vec3 acceleration;
    glm::vec3 spin;
    uint32_t material;
    bool was_touching;
};

struct Wrench {
    glm::vec3 force{0};
    glm::vec3 torque{0}; ///< About the particle's centre.
};

/// `Law` gives `merge_cosine`, `reach(own, was_touching)` as the largest gap that acts,
/// `exposure(own, gap)` as the share of the particle that one wall leaves to the others, and
/// `touch(stepping, own, touch, exposure, history, push, wrench)`, which returns false if the
/// contact is over.
template <class Law> struct TouchWalls {
    static constexpr uint32_t threads = 64;
    static constexpr uint32_t blocks = 8;
    Stepping stepping;
    WallStepping near;
    Law law;

    /// It never does, but having this lets the kernel for pairs run beside it.
    static TUMBLE_PORTABLE bool overlaps_kernel_ahead() { return false; }

    TUMBLE_PORTABLE void operator()(uint32_t index) const {
        if (stepping.is_halted()) {
            return;
        }
        const uint32_t slot = near.slots[index];
        const Mover own = stepping.from.load(slot);
        const Row row = stepping.wall_list.rows[slot];
        WallEntry* const first = stepping.wall_list.entries + row.first;
        WallEntry* const last = first + row.length;
        const glm::dvec3 position = stepping.space.metres_for_walls(own.core.point);

        float exposure = 1;
        for (WallEntry* best = measure(own, position, first, last); best != nullptr;) {
            exposure *= law.exposure(own, best->gap);
            best = choose(*best, own.core.radius, first, last);
        }
        Rates push{};
        for (WallEntry* entry = first; entry != last; ++entry) {
            if (entry->flags == 0) {
                continue;
            }
            const bool touches =
                (entry->flags & WallEntry::chosen) != 0 &&
                act(own, position, exposure / law.exposure(own, entry->gap), *entry, index, push);
            entry->flags = touches ? uint32_t{WallEntry::touching} : 0;
            entry->gap = 0;
        }
        stepping.pushes[row.first] = push;
    }

    /// Ties go to the earlier piece, however they are rounded.
    static TUMBLE_PORTABLE WallEntry* nearer(WallEntry* best, WallEntry* entry, float radius) {
        const bool wins = (entry->flags & WallEntry::candidate) != 0 &&
                          (best == nullptr || entry->gap < best->gap - 1e-9F * radius);
        return wins ? entry : best;
    }

    /// Returns the nearest that acts, if any does.
    TUMBLE_PORTABLE WallEntry* measure(const Mover& own, glm::dvec3 position, WallEntry* first,
                                       WallEntry* last) const {
        const float progress = own.turn.travelled() + near.travel;
        WallEntry* best = nullptr;
        for (WallEntry* entry = first; entry != last; ++entry) {
            if (entry->flags == 0 && entry->gap > progress) {
                continue;
            }
            const Feature& feature = near.walls.features[entry->feature];
            const Pose& pose = near.walls.poses[feature.wall];
            const Nearest nearest = feature.nearest(pose.to_own(position));
            const glm::vec3 normal = pose.turn * nearest.normal;
            const bool was_touching = (entry->flags & WallEntry::touching) != 0;
            if (nearest.distance < 0 ||
                (was_touching && !nearest.on_edge && glm::dot(normal, entry->normal) < -0.9F)) {
                stepping.fail(Fault::Cause::through_wall);
            }
            entry->normal = normal;
            entry->gap = static_cast<float>(nearest.distance - pose.grown - own.core.radius);
            const float slack = entry->gap - law.reach(own, was_touching);
            if (slack >= 0 && !was_touching) {
                entry->gap = progress + 0.99F * slack;
                continue;
            }
            entry->flags |= (nearest.on_edge ? uint32_t{WallEntry::on_edge} : 0) |
                            (slack < 0 ? uint32_t{WallEntry::candidate} : 0);
            best = nearer(best, entry, own.core.radius);
        }
        return best;
    }

    /// Whether the other's nearest point is only more of the surface that `contact` is on: it lies
    /// behind that one's tangent plane, or hardly in front of it.
    [[nodiscard]] TUMBLE_PORTABLE bool is_part_of(const WallEntry& contact, const WallEntry& other,
                                                  float radius) const {
        const float own_distance = radius + contact.gap;
        const glm::vec3 between =
            contact.normal * own_distance - other.normal * (radius + other.gap);
        const float height = glm::dot(between, contact.normal) - 1e-5F * radius;
        const float slope_squared =
            (other.flags & WallEntry::on_edge) != 0 ? (1 - Law::merge_cosine) / 2 : 0;
        return height <= 0 || glm::dot(contact.normal, other.normal) > Law::merge_cosine ||
               height * height < slope_squared * glm::dot(between, between);
    }

    /// Makes it a contact. Returns the nearest of the candidates that are left, if any is.
    TUMBLE_PORTABLE WallEntry* choose(WallEntry& contact, float radius, WallEntry* first,
                                      WallEntry* last) const {
        contact.flags = (contact.flags & ~WallEntry::candidate) | WallEntry::chosen;
        WallEntry* best = nullptr;
        for (WallEntry* other = first; other != last; ++other) {
            if ((other->flags & WallEntry::chosen) != 0 ||
                (other->flags & (WallEntry::candidate | WallEntry::touching)) == 0) {
                continue;
            }
            if (is_part_of(contact, *other, radius)) {
                if ((other->flags & ~contact.flags & WallEntry::touching) != 0) {
                    contact.history = other->history;
                    contact.flags |= WallEntry::touching;
                }
                other->flags = WallEntry::merged;
            }
            best = nearer(best, other, radius);
        }
        return best;
    }

    TUMBLE_PORTABLE bool act(const Mover& own, glm::dvec3 position, float exposure,
                             WallEntry& entry, uint32_t index, Rates& push) const {
        const uint32_t wall = near.walls.features[entry.feature].wall;
        const Pose& pose = near.walls.poses[wall];
        const glm::vec3 arm = position - pose.pivot;
        const glm::vec3 swept =
            glm::cross(pose.spin, arm - entry.normal * (own.core.radius + entry.gap));
        const WallTouch touch{entry.normal,
                              entry.gap,
                              pose.velocity + swept + pose.belt -
                                  glm::dot(pose.belt, entry.normal) * entry.normal,
                              pose.acceleration + glm::cross(pose.spin, swept),
                              pose.spin,
                              pose.material,
                              (entry.flags & WallEntry::touching) != 0};
        History history = touch.was_touching ? entry.history : History{};
        Wrench wrench;
        if (!law.touch(stepping, own, touch, exposure, history, push, wrench)) {
            return false;
        }
        entry.history = history;
        if (pose.gauged && stepping.pass.closes) {
            ExactSum* const sums =
                near.sums + size_t{wall * sum_stripes + index % sum_stripes} * sums_per_meter;
            const glm::vec3 torque = glm::cross(arm, wrench.force) + wrench.torque;
            for (int axis = 0; axis < 3; ++axis) {
                sums[axis].add(-wrench.force[axis]);
                sums[3 + axis].add(-torque[axis]);
            }
        }
        return true;
    }
};

} // namespace tumble
