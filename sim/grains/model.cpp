// The constants of the `grains` model, and how long its steps may be.
#include "sim/errors.hpp"
#include "sim/grains/law.hpp"
#include "sim/models.hpp"
#include "sim/scene/region.hpp"

#include <format>

namespace tumble {
namespace {

using std::numbers::pi;
using Optional = std::optional<double>;

/// The fit of Tsuji, Tanaka and Ishida's damping to restitution that LAMMPS documents.
double tsuji_damping(double restitution) {
    double alpha = 0;
    for (const double coefficient : {4.8218, -18.022, 27.467, -22.348, 11.087, -4.2783, 1.2728}) {
        alpha = alpha * restitution + coefficient;
    }
    return restitution < 1 ? std::numbers::sqrt2 * alpha : 0;
}

Optional mixed(Optional set, Optional first, Optional second) {
    if (set || !first || !second) {
        return set ? set : first ? first : second;
    }
    return std::sqrt(*first * *second);
}

GrainPair make_pair(const Material& a, const Material& b, const PairSettings& set, ContactLaw law) {
    const auto value = [](Optional given, Optional first, Optional second, double otherwise = 0) {
        return static_cast<float>(mixed(given, first, second).value_or(otherwise));
    };
    GrainPair pair{};
    pair.friction = value(set.friction, a.friction, b.friction);
    pair.rolling_friction = value(set.rolling_friction, a.rolling_friction, b.rolling_friction);
    pair.rolling_stiffness =
        value(set.rolling_stiffness, a.rolling_stiffness, b.rolling_stiffness, -1);
    pair.rolling_damping = value(set.rolling_damping, a.rolling_damping, b.rolling_damping, -1);
    const double energy = value(set.surface_energy, a.surface_energy, b.surface_energy);
    if (law == ContactLaw::hooke) {
        pair.normal_stiffness = value(set.normal_stiffness, a.normal_stiffness, b.normal_stiffness);
        pair.normal_damping = value(set.normal_damping, a.normal_damping, b.normal_damping);
        pair.tangential_stiffness = value(set.tangential_stiffness, a.tangential_stiffness,
                                          b.tangential_stiffness, pair.normal_stiffness * 2.0 / 7);
        pair.tangential_damping = value(set.tangential_damping, a.tangential_damping,
                                        b.tangential_damping, pair.normal_damping / 2);
        pair.cohesion = static_cast<float>(energy);
        return pair;
    }
    double compliance = 0;
    double shear_compliance = 0;
    for (const Material* it : {&a, &b}) {
        compliance += (1 - it->poisson_ratio * it->poisson_ratio) / it->youngs_modulus;
        shear_compliance +=
            2 * (2 - it->poisson_ratio) * (1 + it->poisson_ratio) / it->youngs_modulus;
    }
    pair.normal_stiffness = static_cast<float>(4.0 / 3 / compliance);
    pair.tangential_stiffness = static_cast<float>(8 / shear_compliance);
    pair.normal_damping =
        static_cast<float>(tsuji_damping(value(set.restitution, a.restitution, b.restitution)));
    pair.cohesion = static_cast<float>(4 * pi * energy * compliance);
    return pair;
}

/// The shortest time in which a contact of this grain can swing out and back, and the time in which
/// its dashpots would stop it.
struct Quickness {
    double swing = INFINITY;
    double damping = INFINITY;

    void add_spring(double stiffness, double mass) {
        swing = std::min(swing, pi * std::sqrt(mass / stiffness));
    }
    void add_dashpot(double rate) { damping = std::min(damping, 1 / std::max(rate, 0.0)); }
};

void check_cohesion(const GrainPair& pair, const Kind& kind, double smallest, ContactLaw law) {
    const std::string key = std::format("material.{}.surface_energy", kind.material);
    if (law == ContactLaw::hooke && pair.cohesion > 0) {
        throw ParameterError(key, "cohesion needs contact = \"hertz\"");
    }
    if (cling_of(pair, kind.radius) > 0.1 * smallest) {
        throw ParameterError(
            key, "grains this sticky would stretch by over a tenth of the smallest radius "
                 "before parting; lower it, or raise youngs_modulus");
    }
}

Quickness quickness(const Scene& scene, std::span<const Kind> kinds, double speed) {
    const ContactLaw law = contact_law_of(scene);
    const std::vector<GrainPair> pairs = grain_pairs(scene);
    const size_t materials = scene.materials.size();
    const double smallest = kinds.empty() ? 0 : std::ranges::min(kinds, {}, &Kind::radius).radius;
    Quickness found;
    for (const Kind& kind : kinds) {
        const double mass = 0.5 / kind.inverse_mass; // Reduced, against its like.
        for (const GrainPair& pair : std::span(pairs).subspan(kind.material * materials,
                                                              kind.frozen != 0 ? 0 : materials)) {
            check_cohesion(pair, kind, smallest, law);
            // A Hertz contact stiffens as it closes: take the overlap of an impact at this speed,
            // or else that of a deep pile, which gives about a Rayleigh wave's time.
            const double radius = kind.radius / 2;
            const double impact = std::pow(
                1.25 * mass * speed * speed / (pair.normal_stiffness * std::sqrt(radius)), 0.4);
            const double size =
                law == ContactLaw::hooke
                    ? 1
                    : std::max<double>(std::sqrt(radius * std::max(impact, 0.02 * kind.radius)),
                                       1.3 * jkr_length(pair, kind.radius));
            const double stiffness = pair.normal_stiffness * size;
            const double rate = law == ContactLaw::hooke
                                    ? pair.normal_damping
                                    : pair.normal_damping * std::sqrt(stiffness / mass);
            // Spin makes a grain answer a sideways force as if it had 2/7 of its mass.
            found.add_spring(law == ContactLaw::hooke ? stiffness : 1.5 * stiffness, mass);
            found.add_spring(pair.tangential_stiffness * size, mass / 3.5);
            found.add_dashpot(
                std::max(rate, 3.5 * (law == ContactLaw::hooke ? pair.tangential_damping : rate)));
            if (pair.rolling_friction > 0) {
                found.add_spring(std::max(pair.rolling_stiffness, 1e-30F), mass / 2.5);
                found.add_dashpot(2.5 * pair.rolling_damping / mass);
            }
        }
    }
    return found;
}

double longest_step(const Scene& scene, std::span<const Kind> kinds, double speed) {
    // The factors are for a dense pile. The hardest impacts are lone ones, which bear a longer
    // step.
    const Quickness it = quickness(scene, kinds, speed / 4);
    return 1 / (3.6 / it.swing + 1.3 / it.damping);
}

double automatic(const Scene& scene, std::span<const Kind> kinds, double speed) {
    // A linear contact is as quick in a light touch as in the hardest, so it gets more steps.
    const Quickness it = quickness(scene, kinds, speed);
    double step =
        1 / ((contact_law_of(scene) == ContactLaw::hooke ? 20 : 7) / it.swing + 2 / it.damping);
    for (const Kind& kind : kinds) {
        step = std::min(step, 0.1 * kind.radius / speed);
    }
    return step;
}

Search search(double radius, double stride) {
    return {.margin = static_cast<float>(std::clamp(25 * stride, 0.2 * radius, 0.7 * radius))};
}

} // namespace

std::vector<GrainPair> grain_pairs(const Scene& scene) {
    const ContactLaw law = contact_law_of(scene);
    const size_t count = scene.materials.size();
    const PairSettings none;
    std::vector<const PairSettings*> settings(count * count, &none);
    for (size_t i = 0; i < scene.pairs.size(); ++i) {
        const size_t first = find_material(scene, scene.pairs[i].first, "");
        const size_t second = find_material(scene, scene.pairs[i].second, "");
        if (settings[first * count + second] != &none) {
            throw ParameterError(std::format("pair.{}.first", i),
                                 "an earlier pair has the same two materials");
        }
        settings[first * count + second] = settings[second * count + first] = &scene.pairs[i];
    }
    std::vector<GrainPair> pairs;
    for (size_t i = 0; i < count * count; ++i) {
        if (scene.materials[i % count].contact.value_or(law) != law) {
            throw ParameterError(std::format("material.{}.contact", i % count),
                                 "all materials must have the same law of contact");
        }
        pairs.push_back(
            make_pair(scene.materials[i / count], scene.materials[i % count], *settings[i], law));
    }
    return pairs;
}

ModelTraits grains_traits() { return {automatic, longest_step, search, Extras::spin, 800}; }

} // namespace tumble
