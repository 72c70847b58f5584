// Gives the engine the `liquid` model's loops.
#pragma once

#include "sim/liquid/lane_step.hpp"

namespace tumble {

class CpuDevice;

template <class DeviceType> class LiquidPhysics final : public Physics {
public:
    LiquidPhysics(DeviceType& device, const SolverSetup& setup)
        : device_(&device), kinds_(setup.particles->kinds), fluids_(device, 0) {}

    [[nodiscard]] bool is_staggered() const override { return false; }

    Needs configure(const Scene& scene, double /*time_step*/) override {
        if (!kinds_.empty()) {
            const std::vector<Fluid> fluids = fluids_of(scene, kinds_[0].radius);
            fluids_.write(0, fluids);
            law_ = make_liquid_law(scene, kinds_[0].radius);
            first_ = fluids[kinds_[0].material];
            rich_ = first_.tension > 0 || std::ranges::any_of(kinds_, [&](const Kind& it) {
                        return it.material != kinds_[0].material;
                    });
        }
        return {};
    }

    void queue(const Stepping& stepping, const WallStepping& walls) override {
        device_->for_each("walls", walls.count,
                          TouchWalls<LiquidOnWalls>{stepping, walls, {law_, fluids_.data()}});
        return rich_ ? queue_forces<true>(stepping) : queue_forces<false>(stepping);
    }

private:
    template <bool Rich> void queue_forces(const Stepping& stepping) {
        const StepLiquid<Rich> step{{stepping}, law_, first_, fluids_.data()};
        if constexpr (std::is_same_v<DeviceType, CpuDevice>) {
            device_->for_each("forces", stepping.size, LaneStep<Rich>{step});
        } else {
            device_->for_each("forces", stepping.size, step);
        }
    }

    DeviceType* device_;
    std::vector<Kind> kinds_;
    Array<Fluid> fluids_;
    LiquidLaw law_{};
    Fluid first_{};
    bool rich_ = false;
};

template <class DeviceType>
std::unique_ptr<Physics> make_liquid_physics(DeviceType& device, const SolverSetup& setup) {
    return std::make_unique<LiquidPhysics<DeviceType>>(device, setup);
}

} // namespace tumble
