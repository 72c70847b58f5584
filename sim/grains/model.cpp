// The constants of the `grains` model, and how long its steps may be.
#include "sim/errors.hpp"
#include "sim/grains/laws.hpp"
#include "sim/models.hpp"
#include "sim/scene/region.hpp"

#include <format>
#include <numbers>

namespace tumble {
namespace {

using std::numbers::pi;

GrainPair make_pair(const MaterialPair& of, ContactLaw law) {
    GrainPair pair{};
    pair.friction = of.mixed([](auto& it) { return it.friction; });
    pair.rolling_friction = of.mixed([](auto& it) { return it.rolling_friction; });
    pair.rolling_stiffness = of.mixed([](auto& it) { return it.rolling_stiffness; }, -1);
    pair.rolling_damping = of.mixed([](auto& it) { return it.rolling_damping; }, -1);
    pair.cohesion = of.mixed([](auto& it) { return it.surface_energy; });
    with_type<ContactLaws>(law, [&]<class Law>(std::type_identity<Law>) { Law::fill(pair, of); });
    return pair;
}

/// The shortest time in which a contact of this grain can swing out and back, and the time in which
/// its dashpots would stop it.
struct Quickness {
    double swing = INFINITY;
    double damping = INFINITY;
    double steps_per_contact = 1;

    void add_spring(double stiffness, double mass) {
        swing = std::min(swing, pi * std::sqrt(mass / stiffness));
    }
    void add_dashpot(double rate) { damping = std::min(damping, 1 / std::max(rate, 0.0)); }
};

template <class Law> void check_cohesion(const GrainPair& pair, const Kind& kind, double smallest) {
    const std::string key = std::format("material.{}.surface_energy", kind.material);
    if (!Law::has_moduli && pair.cohesion > 0) {
        throw ParameterError(key, "cohesion needs contact = \"hertz\"");
    }
    if (Law::cling(pair, kind.radius) > 0.1 * smallest) {
        throw ParameterError(
            key, "grains this sticky would stretch by over a tenth of the smallest radius "
                 "before parting; lower it, or raise youngs_modulus");
    }
}

template <class Law>
Quickness quickness_with(const Scene& scene, std::span<const Kind> kinds, double speed) {
    const std::vector<GrainPair> pairs = grain_pairs(scene);
    const size_t materials = scene.materials.size();
    const double smallest = kinds.empty() ? 0 : std::ranges::min(kinds, {}, &Kind::radius).radius;
    Quickness found{.steps_per_contact = Law::steps_per_contact};
    for (const Kind& kind : kinds) {
        const double mass = 0.5 / kind.inverse_mass; // Reduced, against its like.
        for (const GrainPair& pair : std::span(pairs).subspan(kind.material * materials,
                                                              kind.frozen != 0 ? 0 : materials)) {
            check_cohesion<Law>(pair, kind, smallest);
            const Hardest hardest = Law::hardest(pair, kind.radius, mass, speed);
            found.add_spring(hardest.normal_stiffness, mass);
            // Spin makes a grain answer a sideways force as if it had 2/7 of its mass.
            found.add_spring(hardest.tangential_stiffness, mass / 3.5);
            found.add_dashpot(std::max(hardest.normal_rate, 3.5 * hardest.tangential_rate));
            if (pair.rolling_friction > 0) {
                found.add_spring(std::max(pair.rolling_stiffness, 1e-30F), mass / 2.5);
                found.add_dashpot(2.5 * pair.rolling_damping / mass);
            }
        }
    }
    return found;
}

Quickness quickness(const Scene& scene, std::span<const Kind> kinds, double speed) {
    return with_type<ContactLaws>(contact_law_of(scene), [&]<class Law>(std::type_identity<Law>) {
        return quickness_with<Law>(scene, kinds, speed);
    });
}

double longest_step(const Scene& scene, std::span<const Kind> kinds, double speed) {
    // The factors are for a dense pile. The hardest impacts are lone ones, which bear a longer
    // step.
    const Quickness it = quickness(scene, kinds, speed / 4);
    return 1 / (3.6 / it.swing + 1.3 / it.damping);
}

double automatic(const Scene& scene, std::span<const Kind> kinds, double speed) {
    const Quickness it = quickness(scene, kinds, speed);
    double step = 1 / (it.steps_per_contact / it.swing + 2 / it.damping);
    for (const Kind& kind : kinds) {
        step = std::min(step, 0.1 * kind.radius / speed);
    }
    return step;
}

Search search(double radius, double stride) {
    return {.margin = static_cast<float>(std::clamp(25 * stride, 0.2 * radius, 0.7 * radius))};
}

} // namespace

std::span<const std::string_view> names_of(ContactLaw /*tag*/) { return names_in<ContactLaws>; }

bool has_moduli(ContactLaw law) {
    return with_type<ContactLaws>(
        law, []<class Law>(std::type_identity<Law>) { return Law::has_moduli; });
}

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
            make_pair({scene.materials[i / count], scene.materials[i % count], *settings[i]}, law));
    }
    return pairs;
}

ModelTraits grains_traits() { return {automatic, longest_step, search, Extras::spin, 800}; }

} // namespace tumble
