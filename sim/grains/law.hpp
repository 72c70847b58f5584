// The physics of the `grains` model: one contact, with friction, rolling resistance and cohesion.
// docs/grains.md has the formulas and their sources.
#pragma once

#include "sim/grains/contact.hpp"

namespace tumble {

/// A spring and a dashpot in series with a slider. Returns the force, and lets the spring slip.
TUMBLE_PORTABLE glm::vec3 spring_and_slider(glm::vec3& stretch, glm::vec3 speed, float stiffness,
                                            float damping, float limit) {
    const glm::vec3 force = -stiffness * stretch - damping * speed;
    // No branch: whether a contact slips is close to random, and a CPU would often guess wrong.
    const float share = limit * inverse_sqrt(glm::dot(force, force));
    const float held = share < 1 ? share : 1; // With no force the share is NaN, and this is 1.
    stretch = held * stretch + (held - 1) * quick_divide(damping, stiffness + 1e-20F) * speed;
    return held * force;
}

/// Turned into the plane, with its length kept.
TUMBLE_PORTABLE glm::vec3 turned_flat(glm::vec3 stretch, glm::vec3 normal) {
    const glm::vec3 flat = stretch - glm::dot(stretch, normal) * normal;
    const float square = glm::dot(flat, flat);
    return square > 1e-37F ? flat * quick_sqrt(quick_divide(glm::dot(stretch, stretch), square))
                           : flat;
}

/// Rolling resistance and cohesion are left out of the code unless a scene has them. Without
/// cohesion it has no loop or call, so that a CPU can vectorise it.
template <class Contact, bool Rolls, bool Sticks> struct GrainLaw {
    static constexpr bool rolls = Rolls;
    static constexpr bool sticks = Sticks;
    static constexpr bool follows_contact = Contact::follows_contact;

    /// Adds the force and the torque on the grain. `time` is what the history advances by. Returns
    /// false, having changed nothing, if the two do not touch.
    static TUMBLE_PORTABLE bool act(const GrainPair& pair, const Meeting& it, float time,
                                    History& history, glm::vec3& force, glm::vec3& torque) {
        const Springs springs = Contact::template springs<Sticks>(pair, it);
        if (!springs.touches) {
            return false;
        }
        const float closing = glm::dot(it.velocity, it.normal);
        const float pressing = springs.elastic - springs.damping * closing;
        const float load =
            fabsf(springs.pull_off > 0 ? springs.elastic + 2 * springs.pull_off : pressing);

        const glm::vec3 slip = it.velocity - closing * it.normal - glm::cross(it.rims, it.normal);
        glm::vec3& stretch = history.sliding;
        stretch = (follows_contact ? turned_flat(stretch, it.normal)
                                   : stretch - glm::dot(stretch, it.normal) * it.normal) +
                  slip * time;
        const glm::vec3 friction =
            spring_and_slider(stretch, slip, springs.tangential_stiffness,
                              springs.tangential_damping, pair.friction * load);
        force += pressing * it.normal + friction;
        torque -= it.arm * glm::cross(it.normal, friction);

        if (Rolls && pair.rolling_friction > 0) {
            const glm::vec3 rolling = it.radius * glm::cross(it.spin, it.normal);
            history.rolling = turned_flat(history.rolling, it.normal) + rolling * time;
            const glm::vec3 resistance = spring_and_slider(
                history.rolling, rolling,
                pair.rolling_stiffness < 0 ? springs.tangential_stiffness : pair.rolling_stiffness,
                pair.rolling_damping < 0 ? springs.damping : pair.rolling_damping,
                pair.rolling_friction * load);
            torque += it.radius * glm::cross(it.normal, resistance);
        } else if (Rolls) {
            history.rolling = glm::vec3(0);
        }
        return true;
    }
};

} // namespace tumble
