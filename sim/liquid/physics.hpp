// The per-particle loops of the `liquid` model: they fetch, call the law, and store.
#pragma once

#include "sim/engine/touch_walls.hpp"
#include "sim/liquid/liquid.hpp"

namespace tumble {

// A liquid particle has no spin, and its mass follows from its material. It keeps other things in
// their places.
TUMBLE_PORTABLE float strain_of(const Flow& flow) { return flow.inverse_mass; }
/// `Gathered::inward` at the last step, times the spacing.
TUMBLE_PORTABLE glm::vec3 inward_of(const Turn& turn) { return turn.spin; }

/// The push is a `Gathered`.
struct LiquidOnWalls {
    static constexpr float merge_cosine =
        0.75F; ///< A kernel is wide, so normals within 41° are one wall.
    LiquidLaw law;
    const Fluid* fluids;

    [[nodiscard]] TUMBLE_PORTABLE float reach(const Mover& /*own*/, bool /*was_touching*/) const {
        return 2 * law.spacing;
    }
    [[nodiscard]] TUMBLE_PORTABLE float exposure(const Mover& own, float gap) const {
        return 1 - law.behind(gap + own.core.radius).volume;
    }

    TUMBLE_PORTABLE bool touch(const Stepping& /*stepping*/, const Mover& own,
                               const WallTouch& wall, float others, History& /*history*/,
                               Rates& push, Wrench& wrench) const {
        Gathered sum;
        wrench.force =
            law.spacing * law.spacing * law.spacing *
            law.meet_wall(fluids[own.turn.material()], wall.normal, wall.gap + own.core.radius,
                          others, own.flow.velocity - wall.velocity, wall.acceleration,
                          strain_of(own.flow), sum);
        push.first += glm::vec4(sum.force, sum.squeezing);
        push.second = {glm::vec3(push.second) + sum.inward, 1 - others * exposure(own, wall.gap)};
        return true;
    }
};

/// The two-step Adams-Bashforth method, which evaluates the forces once in a step.
/// Without `Rich` there is one liquid and no surface tension, and a neighbour is two loads.
template <bool Rich> struct StepLiquid : PairKernel {
    static constexpr uint32_t threads = 256;
    static constexpr uint32_t blocks = Rich ? 2 : 3;
    /// With the textbook's 1/2, sound that nothing else damps grows slowly. This damps it instead,
    /// and hardly touches the flow, which is hundreds of times slower.
    static constexpr float lead = 0.7F;
    LiquidLaw law;
    Fluid only;
    const Fluid* fluids;

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        if (stepping.is_halted()) {
            return;
        }
        Mover own = stepping.from.load(slot);
        const Fluid fluid = Rich ? fluids[own.turn.material()] : only;
        const Gathered sum = gather(slot, own, fluid);
        const float strain = strain_of(own.flow);
        const glm::vec4 rate(sum.force / fluid.density + stepping.gravity + stepping.from_tool(own),
                             sum.squeezing);

        // The second word of the rates is the foam and the last step's length, which is zero at
        // first.
        const Rates last = stepping.rates[slot];
        const float time = stepping.pass.time_step;
        const glm::vec4 change =
            time * (rate + (rate - last.first) *
                               (last.second.y > 0 ? lead * smaller(time / last.second.y, 2) : 0));
        stepping.rates[slot] = {rate, {foam_after(last.second.x, own, sum, rate), time, 0, 0}};

        const glm::vec3 stride = (own.flow.velocity + 0.5F * glm::vec3(change)) * time;
        own.flow = {own.flow.velocity + glm::vec3(change), strain + change.w};
        own.turn.spin = Rich ? sum.inward * law.spacing : glm::vec3(0);
        stepping.move(own, stride, own.core.radius);
        stepping.to.store(slot, own);
    }

    [[nodiscard]] TUMBLE_PORTABLE Gathered gather(uint32_t slot, const Mover& own,
                                                  const Fluid& fluid) const {
        const Row row = stepping.list.rows[slot];
        Gathered sum{.fullness = law.weight(1)};
        const float outline = glm::length(inward_of(own.turn));
        const float tension = Rich ? fluid.tension * Curvature::surfaceness(outline) : 0;
        const glm::vec3 normal = -inward_of(own.turn) / (outline + 1e-12F);
        Curvature curvature;

        const auto fetch = [&](uint32_t other) {
            return Mover{read_only(stepping.from.cores + other),
                         read_only(stepping.from.flows + other),
                         Rich ? read_only(stepping.from.turns + other) : own.turn};
        };
        stepping.list.visit_in_batches(row, fetch, [&](const Mover& other) {
            const glm::vec3 offset = stepping.space.offset(other.core.point, own.core.point);
            const uint32_t material = other.turn.material();
            const float slope = law.meet(
                Rich && material != own.turn.material() ? mean_of(fluid, fluids[material]) : fluid,
                offset, other.flow.velocity - own.flow.velocity, strain_of(own.flow),
                strain_of(other.flow), sum);
            if (tension > 0) {
                curvature.add(normal, inward_of(other.turn), offset, slope);
            }
        });
        const Rates push = stepping.push_on(slot, row);
        const float without_walls = sum.fullness;
        law.add_walls({push.first, push.first.w, push.second, push.second.w}, strain_of(own.flow),
                      sum);
        law.anchor(without_walls, strain_of(own.flow), sum);
        if (tension > 0) {
            sum.force +=
                curvature.force(smaller(4 * tension, fluid.tension), law.spacing, sum.inward);
        }
        return sum;
    }

    static TUMBLE_PORTABLE Fluid mean_of(const Fluid& a, const Fluid& b) {
        return {(a.density + b.density) / 2,
                quick_divide(2 * a.viscosity * b.viscosity, a.viscosity + b.viscosity + 1e-30F), 0,
                (a.damping + b.damping) / 2};
    }

    /// Only for the picture: air is trapped where an open surface is struck at over 1 m/s.
    [[nodiscard]] TUMBLE_PORTABLE float
    foam_after(float foam, const Mover& own, const Gathered& sum, glm::vec3 acceleration) const {
        const float fall = glm::length(stepping.gravity) + 1e-6F;
        const float blow = clamped(glm::length(acceleration) / fall - 2.5F, 0, 12);
        const float openness = clamped(9 - 10 * sum.fullness, 0, 1);
        const float speed = clamped((glm::dot(own.flow.velocity, own.flow.velocity) - 1) /
                                        (2 + 30 * fall * law.spacing),
                                    0, 1);
        const float runniness =
            (Rich ? fluids[own.turn.material()] : only).viscosity < 0.02F ? 1.0F : 0.0F;
        return smaller(foam + stepping.pass.time_step *
                                  (3 * runniness * blow * openness * speed - 1.5F * foam),
                       1);
    }
};

template <class DeviceType> class LiquidPhysics final : public Physics {
public:
    LiquidPhysics(DeviceType& device, const SolverSetup& setup)
        : device_(&device), kinds_(setup.particles->kinds), fluids_(device, 0) {}

    [[nodiscard]] bool is_staggered() const override { return false; }

    Needs configure(const Scene& scene, double /*time_step*/) override {
        if (!kinds_.empty()) {
            const std::vector<Fluid> fluids = fluids_of(scene, kinds_[0].radius);
            fluids_.write(0, fluids);
            law_ = make_liquid_law(scene, kinds_[0].radius);
            first_ = fluids[kinds_[0].material];
            rich_ = first_.tension > 0 || std::ranges::any_of(kinds_, [&](const Kind& it) {
                        return it.material != kinds_[0].material;
                    });
        }
        return {};
    }

    void queue(const Stepping& stepping, const WallStepping& walls) override {
        device_->for_each("walls", walls.count,
                          TouchWalls<LiquidOnWalls>{stepping, walls, {law_, fluids_.data()}});
        if (rich_) {
            device_->for_each("forces", stepping.size,
                              StepLiquid<true>{{stepping}, law_, first_, fluids_.data()});
        } else {
            device_->for_each("forces", stepping.size,
                              StepLiquid<false>{{stepping}, law_, first_, fluids_.data()});
        }
    }

private:
    DeviceType* device_;
    std::vector<Kind> kinds_;
    Array<Fluid> fluids_;
    LiquidLaw law_{};
    Fluid first_{};
    bool rich_ = false;
};

template <class DeviceType>
std::unique_ptr<Physics> make_liquid_physics(DeviceType& device, const SolverSetup& setup) {
    return std::make_unique<LiquidPhysics<DeviceType>>(device, setup);
}

} // namespace tumble
