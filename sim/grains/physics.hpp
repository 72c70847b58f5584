// Gives the engine the `grains` model's loops, for the scene's law of contact.
#pragma once

#include "sim/grains/grouped_step.hpp"
#include "sim/grains/laws.hpp"

namespace tumble {

class CpuDevice;

template <class DeviceType> class GrainsPhysics final : public Physics {
public:
    GrainsPhysics(DeviceType& device, const SolverSetup& setup)
        : device_(&device), pairs_(device, 0) {
        for (const Kind& kind : setup.particles->kinds) {
            largest_[kind.material] = std::max(largest_[kind.material], kind.radius);
        }
    }

    [[nodiscard]] bool is_staggered() const override { return true; }

    Needs configure(const Scene& scene, double /*time_step*/) override {
        const std::vector<GrainPair> pairs = grain_pairs(scene);
        pairs_.write(0, pairs);
        constants_ = {pairs_.data(), static_cast<uint32_t>(scene.materials.size()), 0};
        law_ = contact_law_of(scene);
        rolls_ = std::ranges::any_of(
            pairs, [](const GrainPair& it) { return it.rolling_friction > 0 || it.cohesion > 0; });
        for (size_t i = 0; i < pairs.size(); ++i) {
            if (const float radius = largest_[i / constants_.materials]; radius > 0) {
                with_type<ContactLaws>(law_, [&]<class Contact>(std::type_identity<Contact>) {
                    constants_.cling = std::max(constants_.cling, Contact::cling(pairs[i], radius));
                });
            }
        }
        return {rolls_ ? 6U : 3U, constants_.cling};
    }

    void queue(const Stepping& stepping, const WallStepping& walls) override {
        with_type<ContactLaws>(law_, [&]<class Contact>(std::type_identity<Contact>) {
            if constexpr (Contact::has_moduli) {
                if (constants_.cling > 0) {
                    return queue_with<GrainLaw<Contact, true, true>>(stepping, walls);
                }
            }
            return rolls_ ? queue_with<GrainLaw<Contact, true, false>>(stepping, walls)
                          : queue_with<GrainLaw<Contact, false, false>>(stepping, walls);
        });
    }

private:
    template <class Law> void queue_with(const Stepping& stepping, const WallStepping& walls) {
        device_->for_each("walls", walls.count,
                          TouchWalls<GrainsOnWalls<Law>>{stepping, walls, {constants_}});
        const StepGrains<Law> step{{stepping}, constants_};
        if constexpr (std::is_same_v<DeviceType, CpuDevice>) {
            device_->for_each("forces", stepping.size, GroupedStep<Law>{step});
        } else {
            device_->for_each("forces", stepping.size, step);
        }
    }

    DeviceType* device_;
    std::array<float, max_materials> largest_{}; ///< Each material's largest radius.
    Array<GrainPair> pairs_;
    GrainConstants constants_{};
    ContactLaw law_{};
    bool rolls_ = false;
};

template <class DeviceType>
std::unique_ptr<Physics> make_grains_physics(DeviceType& device, const SolverSetup& setup) {
    return std::make_unique<GrainsPhysics<DeviceType>>(device, setup);
}

} // namespace tumble
