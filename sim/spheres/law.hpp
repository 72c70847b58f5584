// The physics of the `spheres` model: one contact, and one step of one sphere.
#pragma once

#include "sim/particles.hpp"
#include "sim/scene/scene.hpp"

namespace tumble {

/// `SpheresSettings` and the time step, as kernels use them.
struct SpheresLaw {
    float stiffness;        ///< Pa
    float damping;          ///< Fraction of √(spring × mass).
    float shear;            ///< Likewise.
    float attraction;       ///< Fraction of spring × distance.
    float wall_restitution; ///< Fraction of the normal speed.
    float drag_factor;      ///< What one step leaves of the velocity.
    float time_step;        ///< s
    glm::vec3 gravity;      ///< m/s²
    bool operator==(const SpheresLaw&) const = default;
};

SpheresLaw make_law(const Scene& scene, double time_step);

/// The constants of a contact, divided by the mass of the sphere that feels it.
struct Contact {
    float reach;      ///< m between the centres when they touch.
    float spring;     ///< 1/s²
    float dashpot;    ///< 1/s
    float shear;      ///< 1/s
    float attraction; ///< 1/s²
};

/// Unequal spheres act as two equal ones with the harmonic mean of their sizes and masses.
TUMBLE_PORTABLE Contact contact_between(const SpheresLaw& law, Kind own, Kind other) {
    const float reach = own.radius + other.radius;
    const float spring = law.stiffness * 4 * own.radius * other.radius / reach;
    const float impedance = sqrtf(spring * 2 / (own.inverse_mass + other.inverse_mass));
    return {reach, spring * own.inverse_mass, law.damping * impedance * own.inverse_mass,
            law.shear * impedance * own.inverse_mass, law.attraction * spring * own.inverse_mass};
}

/// `normal` points at the other sphere, and `velocity` is the other's less our own.
TUMBLE_PORTABLE glm::vec3 contact_acceleration(const Contact& contact, glm::vec3 normal,
                                               float distance, glm::vec3 velocity) {
    const float overlap = contact.reach - distance;
    const glm::vec3 sliding = velocity - glm::dot(velocity, normal) * normal;
    return (contact.attraction * distance - contact.spring * overlap) * normal +
           contact.dashpot * velocity + contact.shear * sliding;
}

/// The velocity half of a semi-implicit Euler step.
TUMBLE_PORTABLE glm::vec3 kick(const SpheresLaw& law, glm::vec3 velocity, glm::vec3 acceleration) {
    return (velocity + (acceleration + law.gravity) * law.time_step) * law.drag_factor;
}

/// The position half along one axis, in fixed point. A wall at ±`limit` puts the sphere back.
TUMBLE_PORTABLE void drift(const SpheresLaw& law, int32_t& point, float& velocity,
                           float steps_per_metre, int32_t limit) {
    const int32_t move = round_to_int(velocity * law.time_step * steps_per_metre);
    point = static_cast<int32_t>(static_cast<uint32_t>(point) + static_cast<uint32_t>(move));
    if (point > limit || point < -limit) {
        velocity *= (point > 0) == (velocity > 0) ? -law.wall_restitution : 1.0F;
        point = point > 0 ? limit : -limit;
    }
}

} // namespace tumble
