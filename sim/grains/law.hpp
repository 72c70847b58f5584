// The physics of the `grains` model: one contact, with friction, rolling resistance and cohesion.
// docs/grains.md has the formulas and their sources.
#pragma once

#include "sim/particles.hpp"
#include "sim/scene/scene.hpp"

#include <numbers>

namespace tumble {

/// The constants of two materials in contact.
struct alignas(16) GrainPair {
    // For hertz the stiffnesses are per metre of the contact's radius, and the damping is a share
    // of √(mass × stiffness). For hooke the damping is a rate.
    float normal_stiffness;
    float tangential_stiffness;
    float normal_damping;
    float friction;
    float tangential_damping;
    float rolling_friction;
    float rolling_stiffness; ///< Negative for the contact's own; the same for the damping.
    float rolling_damping;
    float cohesion; ///< m; 4πγ over the reduced modulus.
};

/// By the first material, then the second.
std::vector<GrainPair> grain_pairs(const Scene& scene);

/// A grain against another, or against a wall, which has no radius of its own.
struct Meeting {
    glm::vec3 normal; ///< Towards the grain.
    float overlap;
    float arm;    ///< From its centre to where friction acts.
    float radius; ///< Reduced, as the mass is.
    float mass;
    glm::vec3 velocity; ///< The grain's less the other's.
    glm::vec3 rims;     ///< The sum of each one's spin times its radius.
    glm::vec3 spin;     ///< The grain's less the other's.
};

/// In JKR theory the contact's radius is `length` × x², where x⁴ - x is the overlap times the
/// reduced radius over `length`². The left side cannot go below this, and there the contact breaks.
constexpr float jkr_breaking = -0.47247F;

TUMBLE_PORTABLE float jkr_length(const GrainPair& pair, float radius) {
    return cbrtf(pair.cohesion * radius * radius);
}

/// How far apart two surfaces can be drawn before they part, in metres.
TUMBLE_PORTABLE float cling_of(const GrainPair& pair, float radius) {
    return -jkr_breaking * jkr_length(pair, radius) * jkr_length(pair, radius) / radius;
}

/// A spring and a dashpot in series with a slider. Returns the force, and lets the spring slip.
TUMBLE_PORTABLE glm::vec3 spring_and_slider(glm::vec3& stretch, glm::vec3 speed, float stiffness,
                                            float damping, float limit) {
    const glm::vec3 force = -stiffness * stretch - damping * speed;
    // No branch: whether a contact slips is close to random, and a CPU would often guess wrong.
    const float held = smaller(limit * inverse_sqrt(glm::dot(force, force)), 1);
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

/// Without `Full`, rolling resistance and cohesion are left out of the code.
template <ContactLaw Law, bool Full> struct GrainLaw {
    static constexpr bool full = Full;
    static constexpr bool hertz = Law == ContactLaw::hertz;

    /// Adds the force and the torque on the grain. `time` is what the history advances by. Returns
    /// false, having changed nothing, if the two do not touch.
    static TUMBLE_PORTABLE bool act(const GrainPair& pair, const Meeting& it, float time,
                                    History& history, glm::vec3& force, glm::vec3& torque) {
        float size =
            hertz ? quick_sqrt(it.radius * larger(it.overlap, 0)) : 1; // The contact's radius.
        float elastic = pair.normal_stiffness * size * it.overlap;
        float pull_off = 0;
        if (Full && hertz && pair.cohesion > 0) {
            const float length = jkr_length(pair, it.radius);
            const float depth = it.overlap * it.radius / (length * length);
            if (depth < jkr_breaking) {
                return false;
            }
            const float x = jkr_root(depth);
            const float scale = pair.normal_stiffness * length * length * length / it.radius;
            size = length * x * x;
            elastic = scale * x * x * x * (x * x * x - 1.5F);
            pull_off = scale * 9 / 16;
        } else if (Full && it.overlap <= 0) {
            return false;
        }

        const float closing = glm::dot(it.velocity, it.normal);
        const float damping =
            pair.normal_damping *
            (hertz ? quick_sqrt(it.mass * pair.normal_stiffness * size) : it.mass);
        const float pressing = elastic - damping * closing;
        const float load = fabsf(pull_off > 0 ? elastic + 2 * pull_off : pressing);

        const glm::vec3 slip = it.velocity - closing * it.normal - glm::cross(it.rims, it.normal);
        glm::vec3& stretch = history.sliding;
        stretch = (hertz ? turned_flat(stretch, it.normal)
                         : stretch - glm::dot(stretch, it.normal) * it.normal) +
                  slip * time;
        const float stiffness = pair.tangential_stiffness * size;
        const glm::vec3 friction = spring_and_slider(
            stretch, slip, stiffness, hertz ? damping : pair.tangential_damping * it.mass,
            pair.friction * load);
        force += pressing * it.normal + friction;
        torque -= it.arm * glm::cross(it.normal, friction);

        if (Full && pair.rolling_friction > 0) {
            const glm::vec3 rolling = it.radius * glm::cross(it.spin, it.normal);
            history.rolling = turned_flat(history.rolling, it.normal) + rolling * time;
            const glm::vec3 resistance =
                spring_and_slider(history.rolling, rolling,
                                  pair.rolling_stiffness < 0 ? stiffness : pair.rolling_stiffness,
                                  pair.rolling_damping < 0 ? damping : pair.rolling_damping,
                                  pair.rolling_friction * load);
            torque += it.radius * glm::cross(it.normal, resistance);
        } else if (Full) {
            history.rolling = glm::vec3(0);
        }
        return true;
    }

    /// The larger root of x⁴ - x = `depth`, by Newton's method from above it.
    static TUMBLE_PORTABLE float jkr_root(float depth) {
        float x = quick_sqrt(quick_sqrt(depth + 1 + quick_sqrt(quick_sqrt(larger(depth, 0)))));
        for (int round = 0; round < (depth < 0 ? 8 : 3); ++round) {
            const float cube = x * x * x;
            x -= quick_divide(cube * x - x - depth, 4 * cube - 1);
        }
        return x;
    }
};

} // namespace tumble
