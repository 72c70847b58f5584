// The per-particle loops of the `grains` model: they fetch, call the law, and store.
#pragma once

#include "sim/engine/touch_walls.hpp"
#include "sim/grains/law.hpp"
#include "sim/grains/laws.hpp"

namespace tumble {

struct GrainConstants {
    const GrainPair* pairs;
    uint32_t materials;
    float cling; ///< The most of any pair.

    [[nodiscard]] TUMBLE_PORTABLE const GrainPair& pair(uint32_t own, uint32_t other) const {
        return pairs[own * materials + other];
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
template <class Law> struct StepGrains {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = Law::full ? 6 : 8;
    Stepping stepping;
    GrainConstants constants;

    [[nodiscard]] TUMBLE_PORTABLE bool overlaps_kernel_ahead() const {
        return stepping.has_wall_kernel;
    }

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        if (stepping.is_halted()) {
            return;
        }
        const Pass& pass = stepping.pass;
        Mover own = stepping.from.load(slot);
        if (own.flow.inverse_mass > 0) {
            const Rates rates = pass.has_forces ? find_rates(slot, own) : stepping.rates[slot];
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
    [[nodiscard]] TUMBLE_PORTABLE Rates find_rates(uint32_t slot, const Mover& own) const {
        const Row row = stepping.list.rows[slot];
        Wrench wrench;
        const uint32_t stride = stepping.list.stride(row);
        const uint32_t end = row.first + row.count() * stride;
        uint32_t next = row.first != end ? stepping.list.entries[row.first] : 0;
        for (uint32_t at = row.first; at != end; at += stride) {
            const uint32_t entry = next;
            next = at + stride != end ? stepping.list.entries[at + stride] : 0;
            meet(slot, own, at, entry, wrench);
        }
        const Rates push = stepping.push_on(slot, row);
        wrench = {wrench.force + glm::vec3(push.first), wrench.torque + glm::vec3(push.second)};
        const float inverse_mass = own.flow.inverse_mass;
        return {
            {wrench.force * inverse_mass + stepping.gravity + stepping.from_tool(own), 0},
            {wrench.torque * quick_divide(2.5F * inverse_mass, own.core.radius * own.core.radius),
             0}};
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
            history = {list.recall(at, 0), Law::full ? list.recall(at, 1) : glm::vec3(0)};
        }
        const glm::vec3 offset = stepping.space.offset(own.core.point, core.point);
        const float square = glm::dot(offset, offset);
        const float radii = own.core.radius + core.radius;
        const float reach = Law::full && was_touching ? radii + constants.cling : radii;
        bool touches = square < reach * reach;
        if (touches) {
            if (!was_touching) {
                flow = read_only(stepping.from.flows + other);
                turn = read_only(stepping.from.turns + other);
            }
            const Apart apart = Apart::of(offset, square, slot, other);
            const float overlap = quick_divide(radii * radii - square, radii + apart.distance);
            const Meeting meeting{apart.direction,
                                  overlap,
                                  Law::follows_contact ? own.core.radius - overlap / 2
                                                       : own.core.radius,
                                  quick_divide(own.core.radius * core.radius, radii),
                                  quick_divide(1, own.flow.inverse_mass + flow.inverse_mass),
                                  own.flow.velocity - flow.velocity,
                                  own.core.radius * own.turn.spin + core.radius * turn.spin,
                                  own.turn.spin - turn.spin};
            touches = Law::act(constants.pair(own.turn.material(), turn.material()), meeting,
                               stepping.pass.closes ? stepping.pass.time_step : 0, history,
                               wrench.force, wrench.torque);
            list.remember(at, 0, history.sliding);
            if (Law::full) {
                list.remember(at, 1, history.rolling);
            }
        }
        if (touches != was_touching) {
            list.entries[at] = entry ^ ListView::touching;
        }
    }
};

template <class DeviceType> class GrainsPhysics final : public Physics {
public:
    GrainsPhysics(DeviceType& device, const SolverSetup& setup)
        : device_(&device), pairs_(device, 0) {
        for (const Kind& kind : setup.particles->kinds) {
            largest_[kind.material] = std::max(largest_[kind.material], kind.radius);
        }
    }

    [[nodiscard]] bool is_staggered() const override { return true; }

    Needs configure(const Scene& scene, double /*time_step*/) override {
        const std::vector<GrainPair> pairs = grain_pairs(scene);
        pairs_.write(0, pairs);
        constants_ = {pairs_.data(), static_cast<uint32_t>(scene.materials.size()), 0};
        law_ = contact_law_of(scene);
        full_ = std::ranges::any_of(
            pairs, [](const GrainPair& it) { return it.rolling_friction > 0 || it.cohesion > 0; });
        for (size_t i = 0; i < pairs.size(); ++i) {
            if (const float radius = largest_[i / constants_.materials]; radius > 0) {
                with_type<ContactLaws>(law_, [&]<class Contact>(std::type_identity<Contact>) {
                    constants_.cling = std::max(constants_.cling, Contact::cling(pairs[i], radius));
                });
            }
        }
        return {full_ ? 6U : 3U, constants_.cling};
    }

    void queue(const Stepping& stepping, const WallStepping& walls) override {
        with_type<ContactLaws>(law_, [&]<class Contact>(std::type_identity<Contact>) {
            full_ ? queue_with<GrainLaw<Contact, true>>(stepping, walls)
                  : queue_with<GrainLaw<Contact, false>>(stepping, walls);
        });
    }

private:
    template <class Law> void queue_with(const Stepping& stepping, const WallStepping& walls) {
        device_->for_each("walls", walls.count,
                          TouchWalls<GrainsOnWalls<Law>>{stepping, walls, {constants_}});
        device_->for_each("forces", stepping.size, StepGrains<Law>{stepping, constants_});
    }

    DeviceType* device_;
    std::array<float, max_materials> largest_{}; ///< Each material's largest radius.
    Array<GrainPair> pairs_;
    GrainConstants constants_{};
    ContactLaw law_{};
    bool full_ = false;
};

template <class DeviceType>
std::unique_ptr<Physics> make_grains_physics(DeviceType& device, const SolverSetup& setup) {
    return std::make_unique<GrainsPhysics<DeviceType>>(device, setup);
}

} // namespace tumble
