// The `hooke` law of contact: linear springs, and dashpots that are rates times the reduced mass.
#pragma once

#include "sim/grains/contact.hpp"

namespace tumble {

struct Hooke {
    static constexpr std::string_view name = "hooke";
    static constexpr bool has_moduli = false; ///< Which of a material's keys apply.
    /// Whether friction acts in the middle of the overlap, and its spring keeps its length as the
    /// contact turns.
    static constexpr bool follows_contact = false;
    /// A linear contact is as quick in a light touch as in the hardest, so it gets many steps.
    static constexpr double steps_per_contact = 20;

    static void fill(GrainPair& pair, const MaterialPair& of) {
        pair.normal_stiffness = of.mixed([](auto& it) { return it.normal_stiffness; });
        pair.normal_damping = of.mixed([](auto& it) { return it.normal_damping; });
        pair.tangential_stiffness = of.mixed([](auto& it) { return it.tangential_stiffness; },
                                             pair.normal_stiffness * 2.0 / 7);
        pair.tangential_damping =
            of.mixed([](auto& it) { return it.tangential_damping; }, pair.normal_damping / 2);
    }

    /// How far apart two surfaces can be drawn before they part, in metres.
    static float cling(const GrainPair& /*pair*/, float /*radius*/) { return 0; }

    /// `mass` is reduced, against the grain's like.
    static Hardest hardest(const GrainPair& pair, float /*radius*/, double /*mass*/,
                           double /*speed*/) {
        return {pair.normal_stiffness, pair.tangential_stiffness, pair.normal_damping,
                pair.tangential_damping};
    }

    /// Without `Sticks`, the two overlap and have no cohesion.
    template <bool Sticks>
    static TUMBLE_PORTABLE Springs springs(const GrainPair& pair, const Meeting& it) {
        return {!Sticks || it.overlap > 0,         pair.normal_stiffness * it.overlap,
                pair.normal_damping * it.mass,     pair.tangential_stiffness,
                pair.tangential_damping * it.mass, 0};
    }
};

} // namespace tumble
