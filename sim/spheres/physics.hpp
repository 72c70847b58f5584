// The `spheres` model in the engine, for scenes with more than a closed box.
#pragma once

#include "sim/engine/touch_walls.hpp"
#include "sim/spheres/law.hpp"

namespace tumble {

/// Like the domain's faces, a wall puts a sphere back and reverses part of its speed. The push is
/// a displacement and a change of velocity.
struct SpheresOnWalls {
    static constexpr float merge_cosine = 0.98F;
    float restitution;

    static TUMBLE_PORTABLE float reach(const Mover& /*own*/, bool /*was_touching*/) { return 0; }
    static TUMBLE_PORTABLE float exposure(const Mover& /*own*/, float /*gap*/) { return 1; }

    TUMBLE_PORTABLE bool touch(const Stepping& stepping, const Mover& own, const WallTouch& wall,
                               float /*exposure*/, History& /*history*/, Rates& push,
                               Wrench& wrench) const {
        const float depth = -wall.gap - glm::dot(glm::vec3(push.first), wall.normal);
        const float speed =
            glm::dot(own.flow.velocity + glm::vec3(push.second) - wall.velocity, wall.normal);
        const glm::vec3 change = wall.normal * ((1 + restitution) * larger(-speed, 0));
        push.first += glm::vec4(wall.normal * larger(depth, 0), 0);
        push.second += glm::vec4(change, 0);
        wrench.force = change / (own.flow.inverse_mass * stepping.pass.time_step);
        return true;
    }
};

struct StepListedSpheres : PairKernel {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = 8;
    SpheresLaw law;

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        if (stepping.is_halted()) {
            return;
        }
        Mover own = stepping.from.load(slot);
        if (own.flow.inverse_mass > 0) {
            const Row row = stepping.list.rows[slot];
            const glm::vec3 acceleration =
                from_neighbours(slot, own, row) + stepping.from_tool(own);
            const Rates push = stepping.push_on(slot, row);
            own.flow.velocity = kick(law, own.flow.velocity + glm::vec3(push.second), acceleration);
            stepping.move(own, glm::vec3(push.first) + own.flow.velocity * law.time_step,
                          2 * own.core.radius);
        }
        stepping.to.store(slot, own);
    }

    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 from_neighbours(uint32_t slot, const Mover& own,
                                                            const Row& row) const {
        glm::vec3 acceleration(0);
        for (uint32_t k = 0, at = row.first; k < row.count();
             ++k, at += stepping.list.stride(row)) {
            const uint32_t other = stepping.list.entries[at];
            const Core core = read_only(stepping.from.cores + other);
            const glm::vec3 offset = stepping.space.offset(core.point, own.core.point);
            const float square = glm::dot(offset, offset);
            const float reach = own.core.radius + core.radius;
            if (square < reach * reach) {
                const Flow flow = read_only(stepping.from.flows + other);
                const Apart apart = Apart::of(offset, square, slot, other);
                acceleration += contact_acceleration(
                    contact_between(law, {own.core.radius, own.flow.inverse_mass},
                                    {core.radius, flow.inverse_mass}),
                    apart.direction, apart.distance, flow.velocity - own.flow.velocity);
            }
        }
        return acceleration;
    }
};

template <class DeviceType> class SpheresPhysics final : public Physics {
public:
    explicit SpheresPhysics(DeviceType& device) : device_(&device) {}

    [[nodiscard]] bool is_staggered() const override { return false; }

    Needs configure(const Scene& scene, double time_step) override {
        law_ = make_law(scene, time_step);
        return {};
    }

    void queue(const Stepping& stepping, const WallStepping& walls) override {
        device_->for_each("walls", walls.count,
                          TouchWalls<SpheresOnWalls>{stepping, walls, {law_.wall_restitution}});
        device_->for_each("forces", stepping.size, StepListedSpheres{{stepping}, law_});
    }

private:
    DeviceType* device_;
    SpheresLaw law_{};
};

template <class DeviceType>
std::unique_ptr<Physics> make_spheres_physics(DeviceType& device, const SolverSetup& /*setup*/) {
    return std::make_unique<SpheresPhysics<DeviceType>>(device);
}

} // namespace tumble
