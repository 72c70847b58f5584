// The step of a liquid, in an order that suits a CPU.
#pragma once

#include "sim/device/lanes.hpp"
#include "sim/liquid/step.hpp"

#include <span>

namespace tumble {

/// Copies a particle's neighbours side by side, and puts them through the law in one loop, which is
/// vectorised.
template <bool Rich> struct LaneStep {
    using Subject = StepLiquid<Rich>::Subject;
    using Sums = StepLiquid<Rich>::Sums;
    static constexpr uint32_t room = 256;
    StepLiquid<Rich> step;

    TUMBLE_VECTORISED void run(uint32_t first, uint32_t end) const {
        for (uint32_t slot = first; slot != end && !step.stepping.is_halted(); ++slot) {
            step.advance(slot, [&](const Subject& subject, const Row& row, Sums& sums) {
                // On a CPU a row lies in one piece.
                for (std::span left(step.stepping.list.entries + row.first, row.count());
                     !left.empty();) {
                    const std::span some = left.first(std::min<size_t>(left.size(), room));
                    left = left.subspan(some.size());
                    subject.is_tense ? add_up<Rich>(subject, some, sums)
                                     : add_up<false>(subject, some, sums);
                }
            });
        }
    }

    /// What only surface tension needs comes last in a `Mover` and in `Sums`.
    template <bool Tense>
    void add_up(Subject subject, std::span<const uint32_t> slots, Sums& sums) const {
        const StepLiquid<Rich> local = step;
        const auto count = static_cast<uint32_t>(slots.size());
        subject.is_tense = Tense; // A constant leaves no branch in the loop.
        Lanes<Mover, room, Tense ? sizeof(Mover) : offsetof(Mover, turn)> others;
        Lanes<Fluid, room> fluids;
        Lanes<Sums, room, Tense ? sizeof(Sums) : offsetof(Sums, curvature)> parts;
        for (uint32_t k = 0; k != count; ++k) {
            const Mover other = local.fetch(subject, slots[k]);
            others.set(k, other);
            if constexpr (Rich) {
                fluids.set(k, local.fluid_between(subject, other));
            }
        }
        for (uint32_t k = 0; k < count; ++k) {
            Sums part;
            local.meet(subject, others.get(k), Rich ? fluids.get(k) : subject.fluid, part);
            parts.set(k, part);
        }
        parts.add_to(sums, count);
    }
};

} // namespace tumble
