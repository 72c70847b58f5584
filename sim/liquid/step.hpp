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

    /// What a particle brings to each of its pairs.
    struct Subject {
        Mover own;
        Fluid fluid;
        bool is_tense; ///< Whether it is at a surface that has tension.
        glm::vec3 normal;
    };

    struct Sums {
        Gathered gathered;
        Curvature curvature;
    };

    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        if (stepping.is_halted()) {
            return;
        }
        advance(slot, [&](const Subject& subject, const Row& row, Sums& sums) {
            stepping.list.visit_in_batches(
                row, [&](uint32_t other) { return fetch(subject, other); },
                [&](const Mover& other) {
                    meet(subject, other, fluid_between(subject, other), sums);
                });
        });
    }

    /// `add_up(subject, row, sums)` must `meet` each neighbour in the row.
    template <class AddUp> TUMBLE_PORTABLE void advance(uint32_t slot, const AddUp& add_up) const {
        Mover own = stepping.from.load(slot);
        const Fluid fluid = Rich ? fluids[own.turn.material()] : only;
        const Gathered sum = gather(slot, own, fluid, add_up);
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

    [[nodiscard]] TUMBLE_PORTABLE Mover fetch(const Subject& subject, uint32_t other) const {
        return {read_only(stepping.from.cores + other), read_only(stepping.from.flows + other),
                Rich ? read_only(stepping.from.turns + other) : subject.own.turn};
    }

    [[nodiscard]] TUMBLE_PORTABLE Fluid fluid_between(const Subject& subject,
                                                      const Mover& other) const {
        const uint32_t material = other.turn.material();
        return Rich && material != subject.own.turn.material()
                   ? mean_of(subject.fluid, fluids[material])
                   : subject.fluid;
    }

    TUMBLE_PORTABLE void meet(const Subject& subject, const Mover& other, const Fluid& fluid,
                              Sums& sums) const {
        const Mover& own = subject.own;
        const glm::vec3 offset = stepping.space.offset(other.core.point, own.core.point);
        const float slope = law.meet(fluid, offset, other.flow.velocity - own.flow.velocity,
                                     strain_of(own.flow), strain_of(other.flow), sums.gathered);
        if (subject.is_tense) {
            sums.curvature.add(subject.normal, inward_of(other.turn), offset, slope);
        }
    }

    template <class AddUp>
    [[nodiscard]] TUMBLE_PORTABLE Gathered gather(uint32_t slot, const Mover& own,
                                                  const Fluid& fluid, const AddUp& add_up) const {
        const Row row = stepping.list.rows[slot];
        Sums sums{{.fullness = law.weight(1)}, {}};
        auto& [sum, curvature] = sums;
        const float outline = glm::length(inward_of(own.turn));
        const float tension = Rich ? fluid.tension * Curvature::surfaceness(outline) : 0;
        const glm::vec3 normal = -inward_of(own.turn) / (outline + 1e-12F);
        add_up(Subject{own, fluid, tension > 0, normal}, row, sums);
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

} // namespace tumble
