// The physics of the `liquid` model: weakly compressible SPH, with walls as half-spaces of the same
// lattice. docs/liquid.md has the formulas and their sources.
#pragma once

#include "sim/particles.hpp"

#include <numbers>

namespace tumble {

constexpr float support_in_spacings = 3;

struct alignas(16) Fluid {
    float density;   ///< kg/m³, at rest.
    float viscosity; ///< Pa s
    float tension;   ///< N/m
    float damping;   ///< Pa s; the artificial viscosity, between particles that approach.
};

/// What one particle gathers from its neighbours and the walls.
struct Gathered {
    glm::vec3 force{0};  ///< N/m³
    float squeezing = 0; ///< 1/s; the rate of its strain.
    glm::vec3 inward{0}; ///< 1/m; the gradient of `fullness`, which is not zero only at a surface.
    float fullness = 0;  ///< The share of its kernel that liquid or walls take up.
};

/// Every liquid has the same bulk modulus, so a particle's strain, which is its density over that
/// at rest less one, stands for its pressure too.
struct LiquidLaw {
    float spacing;
    float inverse_support;
    float weight_scale; ///< These two make the Wendland kernel's sums over the lattice exact.
    float slope_scale;
    float modulus;          ///< Pa
    float diffusion;        ///< m²/s
    float quickness;        ///< 1/s; sound speed over the smoothing length.
    glm::vec3 held_gravity; ///< Without what acts along periodic axes, which no pressure bears.

    /// 1 at the particle, and 0 from the edge of its support on.
    [[nodiscard]] TUMBLE_PORTABLE float nearness(float distance) const {
        return larger(1 - distance * inverse_support, 0);
    }
    /// The kernel, times a particle's volume.
    [[nodiscard]] TUMBLE_PORTABLE float weight(float near) const {
        return weight_scale * near * near * near * near * (5 - 4 * near);
    }
    /// Minus the kernel's slope over the distance, times a particle's volume.
    [[nodiscard]] TUMBLE_PORTABLE float slope(float near) const {
        return slope_scale * near * near * near;
    }

    /// Pa. The squares allow for the volume that a particle has lost.
    [[nodiscard]] TUMBLE_PORTABLE float pressure(float strain) const {
        return modulus * strain * (1 + strain) * (1 + strain);
    }

    /// `offset` and `velocity` are the other's less our own; `fluid` is the mean of the two's.
    /// Returns the kernel's slope.
    TUMBLE_PORTABLE float meet(const Fluid& fluid, glm::vec3 offset, glm::vec3 velocity,
                               float own_strain, float other_strain, Gathered& sum) const {
        const float square = glm::dot(offset, offset) + 1e-6F * spacing * spacing;
        const float inverse = quick_inverse_sqrt(square);
        const float near = nearness(square * inverse);
        const float gradient = slope(near);
        const float parting = glm::dot(velocity, offset);
        const float friction = fluid.damping * smaller(parting, 0) * inverse * inverse;
        const float resting = fluid.density / modulus * glm::dot(held_gravity, offset);
        sum.force += gradient * ((friction - modulus * (own_strain + other_strain)) * offset +
                                 2 * fluid.viscosity * velocity);
        sum.squeezing +=
            gradient * (2 * diffusion * (other_strain - own_strain - resting) - parting);
        sum.inward += gradient * offset;
        sum.fullness += weight(near);
        return gradient;
    }

    /// The lattice goes on behind a wall, in layers. Each layer's integral has a closed form.
    struct Behind {
        float volume = 0; ///< Its share of the kernel.
        float area = 0;   ///< 1/m; how fast that grows as the wall comes nearer.
        float moment = 0; ///< The same, with each layer's part times its distance.
    };

    [[nodiscard]] TUMBLE_PORTABLE Behind behind(float distance) const {
        Behind sum;
        TUMBLE_UNROLL
        for (const float layer : {0.5F, 1.5F, 2.5F}) {
            const float depth = distance + layer * spacing;
            const float near = nearness(depth);
            const float fifth = near * near * near * near * near;
            const float area =
                2 * std::numbers::pi_v<float> * depth * weight(near) / (spacing * spacing);
            sum = {sum.volume + fifth * (7 - near * (10.5F - 4 * near)), sum.area + area,
                   sum.moment + area * depth};
        }
        return sum;
    }

    /// A boundary layer may be far thinner than a particle. This gives the shear of Werner and
    /// Wengle's wall law, u⁺ = min(y⁺, 8.3 y⁺^(1/7)), when multiplied by `speed / height`.
    static TUMBLE_PORTABLE float wall_viscosity(const Fluid& fluid, float speed, float height) {
        const float inertia = fluid.density * speed * height;
        return larger(fluid.viscosity,
                      0.02464F * quick_sqrt(inertia * quick_sqrt(inertia * fluid.viscosity)));
    }

    /// `normal` points away from the wall; `velocity` is ours less the wall's. Returns the force.
    TUMBLE_PORTABLE glm::vec3 meet_wall(const Fluid& fluid, glm::vec3 normal, float distance,
                                        float exposure, glm::vec3 velocity,
                                        glm::vec3 wall_acceleration, float strain,
                                        Gathered& sum) const {
        const Behind wall = behind(distance);
        const float leaving = glm::dot(velocity, normal);
        // The pressure goes on rising behind the wall, unless the liquid is in free fall.
        const glm::vec3 load = fluid.density * (held_gravity - wall_acceleration);
        const float borne =
            smaller(larger(4 * modulus * strain, 0) / (glm::length(load) * spacing + 1e-20F), 1);
        const float across = glm::dot(load, normal);
        // Where two walls' half-spaces overlap, each takes half of that volume.
        const float volume = wall.volume * (1 + exposure) / 2;
        const float moment = volume + exposure * (wall.moment - wall.volume);
        // A wall never pulls, so nothing hangs from it.
        const float pressing =
            larger(2 * modulus * strain * exposure * wall.area - borne * moment * across, 0);
        const float height = larger(distance, spacing / 4);
        const float drag = 2 * exposure * wall.area / height *
                           wall_viscosity(fluid, glm::length(velocity - leaving * normal), height);
        glm::vec3 force =
            pressing * normal - borne * volume * (load - across * normal) - drag * velocity;
        // Spray has no pressure, so a spring stops it.
        if (const float depth = 0.45F * spacing - distance; depth > 0) {
            force +=
                fluid.density * quickness * larger(1.5F * quickness * depth - leaving, 0) * normal;
        }
        sum.force += force;
        sum.squeezing -= 2 * exposure * wall.area * leaving;
        sum.inward -= exposure * wall.area * normal;
        return force;
    }

    /// Adds what the walls gave to what the neighbours gave. Liquid that leaves a wall is not
    /// stretched, and the wall's pressure fades by the same share, so that no energy is made.
    TUMBLE_PORTABLE void add_walls(const Gathered& walls, float strain, Gathered& sum) const {
        const float room = larger(sum.squeezing + strain * quickness, 0);
        const float hold = strain <= 0 ? 0 : room < -walls.squeezing ? room / -walls.squeezing : 1;
        sum.force += walls.force + (1 - hold) * 2 * modulus * larger(strain, 0) * walls.inward;
        sum.squeezing += hold * walls.squeezing;
        sum.inward += walls.inward;
        sum.fullness += walls.fullness;
    }

    /// Diffusion moves strain but no particles, so over time the two could drift apart. These
    /// terms hold the strain to what the fullness shows.
    TUMBLE_PORTABLE void anchor(float without_walls, float strain, Gathered& sum) const {
        const float crowding = larger(without_walls - strain - 1.02F, 0);
        // Next to a surface, a kernel is partly empty for a good reason.
        const float lack =
            0.998F + strain - sum.fullness - 1.5F * spacing * glm::length(sum.inward);
        const float thinning = larger(smaller(lack, 30 * strain), 0);
        // A particle with few neighbours cannot be compressed, or spray would hover over a floor.
        // One at a surface cannot be stretched, or spray would fly in lumps.
        const float alone = clamped((strain < 0 ? 9.0F : 6.0F) - 10 * sum.fullness, 0, 1);
        sum.squeezing += quickness * (0.005F * (crowding - thinning) - alone * strain);
    }
};

/// The mean curvature of the surface at a particle, from how its neighbours' normals fan out.
struct Curvature {
    float fanning = 0;
    float spread = 0;
    glm::vec3 normals{0}; ///< Their weighted sum, which is smoother than any one.

    /// How much a particle is part of the surface, from 0 to 1. `inward` is per spacing.
    static TUMBLE_PORTABLE float surfaceness(float inward) {
        return clamped(10 * inward - 0.4F, 0, 1);
    }

    TUMBLE_PORTABLE void add(glm::vec3 own_normal, glm::vec3 other_inward, glm::vec3 offset,
                             float slope) {
        const float square = glm::dot(other_inward, other_inward) + 1e-12F;
        const float inverse = quick_inverse_sqrt(square);
        const glm::vec3 normal = -inverse * other_inward;
        const glm::vec3 along = offset - glm::dot(offset, own_normal) * own_normal;
        // The other side of a thin sheet is another surface.
        const float weight =
            glm::dot(normal, own_normal) > 0 ? slope * surfaceness(square * inverse) : 0;
        fanning += weight * glm::dot(normal, along);
        normals += weight * normal;
        spread += weight * glm::dot(along, along);
    }

    /// N/m³, as if the air pressed on the surface with Laplace's pressure. Along the surface it
    /// does nothing, so the liquid's own pressure still keeps the particles there in order.
    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 force(float tension, float spacing,
                                                  glm::vec3 inward) const {
        // Nothing sharper than a particle can be resolved.
        const float curvature = clamped(2 * fanning / (spread + 0.01F), -1 / spacing, 1 / spacing);
        return 2 * tension * curvature * glm::dot(inward, normals) /
               (glm::dot(normals, normals) + 1e-20F) * normals;
    }
};

} // namespace tumble
