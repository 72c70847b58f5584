#include "sim/scene/population.hpp"

#include "sim/scene/region.hpp"

namespace tumble {

void LimitingKinds::add(const Kind& kind) {
    const auto scores = [](const Kind& it) {
        return std::array{it.radius, -it.radius, it.inverse_mass, -it.inverse_mass,
                          it.radius * it.inverse_mass};
    };
    const auto [entry, is_new] = by_material_.try_emplace(2 * kind.material + kind.frozen);
    for (size_t i = 0; i < entry->second.size(); ++i) {
        if (is_new || scores(kind)[i] > scores(entry->second[i])[i]) {
            entry->second[i] = kind;
        }
    }
}

std::vector<Kind> LimitingKinds::kinds() const {
    std::vector<Kind> kinds;
    for (const auto& [material, extremes] : by_material_) {
        for (const Kind& kind : extremes) {
            if (std::ranges::count(kinds, kind) == 0) {
                kinds.push_back(kind);
            }
        }
    }
    return kinds;
}

std::vector<Kind> limiting_kinds(std::span<const Kind> kinds) {
    LimitingKinds limits;
    for (const Kind& kind : kinds) {
        limits.add(kind);
    }
    return limits.kinds();
}

Kind make_kind(const Scene& scene, double radius, size_t material, bool frozen,
               std::optional<double> density) {
    const auto stored = static_cast<float>(radius);
    const double volume =
        scene.simulation.model == Model::liquid ? std::pow(2.0 * stored, 3) : sphere_volume(stored);
    return {stored,
            static_cast<float>(
                1 / (density.value_or(density_of(scene, scene.materials[material])) * volume)),
            static_cast<uint32_t>(material), frozen ? 1U : 0U};
}

Population::Population(Particles& particles, std::vector<Origin>& origins)
    : particles_(&particles), origins_(&origins) {
    for (uint32_t number = 0; number < particles.kinds.size(); ++number) {
        numbers_.emplace(particles.kinds[number], number);
    }
}

uint32_t Population::number_of(const Kind& kind) {
    const auto [entry, is_new] = numbers_.try_emplace(kind, particles_->kinds.size());
    if (is_new) {
        particles_->kinds.push_back(kind);
    }
    return entry->second;
}

void Population::add(const Place& place, const Motion& motion, glm::vec4 extra, glm::dvec3 share) {
    particles_->places.push_back(place);
    particles_->motions.push_back(motion);
    if (particles_->has_extras()) {
        particles_->extras.push_back(extra);
    }
    particles_->next_id = std::max(particles_->next_id, motion.id + 1);
    // Sparse ids must not make the table far larger than the state.
    if (motion.id < 4 * particles_->places.capacity() + 65536) {
        if (motion.id >= origins_->size()) {
            origins_->resize(motion.id + size_t{1});
        }
        (*origins_)[motion.id] = Origin(glm::clamp(share, 0.0, 1.0) * 255.0, 0);
    }
}

} // namespace tumble
