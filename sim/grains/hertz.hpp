// The `hertz` law of contact: Hertz's and Mindlin's springs, Tsuji's dashpot and JKR cohesion.
#pragma once

#include "sim/grains/contact.hpp"

#include <numbers>

namespace tumble {

/// Its stiffnesses are per metre of the contact's radius, its damping is a share of
/// √(mass × stiffness), and its cohesion is 4πγ over the reduced modulus. `Hooke` explains the
/// members.
struct Hertz {
    static constexpr std::string_view name = "hertz";
    static constexpr bool has_moduli = true;
    static constexpr bool follows_contact = true;
    static constexpr double steps_per_contact = 7;

    /// In JKR theory the contact's radius is `length` × x², where x⁴ - x is the overlap times the
    /// reduced radius over `length`². The left side cannot go below this, and there the contact
    /// breaks.
    static constexpr float jkr_breaking = -0.47247F;

    static TUMBLE_PORTABLE float jkr_length(const GrainPair& pair, float radius) {
        return cbrtf(pair.cohesion * radius * radius);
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

    /// The fit of Tsuji, Tanaka and Ishida's damping to restitution that LAMMPS documents.
    static double tsuji_damping(double restitution) {
        double alpha = 0;
        for (const double coefficient :
             {4.8218, -18.022, 27.467, -22.348, 11.087, -4.2783, 1.2728}) {
            alpha = alpha * restitution + coefficient;
        }
        return restitution < 1 ? std::numbers::sqrt2 * alpha : 0;
    }

    static void fill(GrainPair& pair, const MaterialPair& of) {
        double compliance = 0;
        double shear_compliance = 0;
        for (const Material* it : {&of.first, &of.second}) {
            compliance += (1 - it->poisson_ratio * it->poisson_ratio) / it->youngs_modulus;
            shear_compliance +=
                2 * (2 - it->poisson_ratio) * (1 + it->poisson_ratio) / it->youngs_modulus;
        }
        pair.normal_stiffness = static_cast<float>(4.0 / 3 / compliance);
        pair.tangential_stiffness = static_cast<float>(8 / shear_compliance);
        pair.normal_damping =
            static_cast<float>(tsuji_damping(of.mixed([](auto& it) { return it.restitution; })));
        pair.cohesion = static_cast<float>(4 * std::numbers::pi * of.mixed([](auto& it) {
            return it.surface_energy;
        }) * compliance);
    }

    static float cling(const GrainPair& pair, float radius) {
        return -jkr_breaking * jkr_length(pair, radius) * jkr_length(pair, radius) / radius;
    }

    /// It stiffens as it closes: take the overlap of an impact at this speed, or else that of a
    /// deep pile, which gives about a Rayleigh wave's time.
    static Hardest hardest(const GrainPair& pair, float radius, double mass, double speed) {
        const double reduced = radius / 2;
        const double impact = std::pow(
            1.25 * mass * speed * speed / (pair.normal_stiffness * std::sqrt(reduced)), 0.4);
        const double size = std::max(std::sqrt(reduced * std::max(impact, 0.02 * radius)),
                                     1.3 * jkr_length(pair, radius));
        const double stiffness = pair.normal_stiffness * size;
        const double rate = pair.normal_damping * std::sqrt(stiffness / mass);
        return {1.5 * stiffness, pair.tangential_stiffness * size, rate, rate};
    }

    template <bool Sticks>
    static TUMBLE_PORTABLE Springs springs(const GrainPair& pair, const Meeting& it) {
        float size =
            quick_sqrt(it.radius * (it.overlap > 0 ? it.overlap : 0)); // The contact's radius.
        float elastic = pair.normal_stiffness * size * it.overlap;
        float pull_off = 0;
        if (Sticks && pair.cohesion > 0) {
            const float length = jkr_length(pair, it.radius);
            const float depth = it.overlap * it.radius / (length * length);
            if (depth < jkr_breaking) {
                return {};
            }
            const float x = jkr_root(depth);
            const float scale = pair.normal_stiffness * length * length * length / it.radius;
            size = length * x * x;
            elastic = scale * x * x * x * (x * x * x - 1.5F);
            pull_off = scale * 9 / 16;
        } else if (Sticks && it.overlap <= 0) {
            return {};
        }
        const float damping =
            pair.normal_damping * quick_sqrt(it.mass * pair.normal_stiffness * size);
        return {true, elastic, damping, pair.tangential_stiffness * size, damping, pull_off};
    }
};

} // namespace tumble
