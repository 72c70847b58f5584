// What a model gives the engine, and the parts of a step that all models share.
#pragma once

#include "sim/device/overlap.hpp"
#include "sim/engine/device_walls.hpp"
#include "sim/engine/views.hpp"
#include "sim/gauges/gauge.hpp"

namespace tumble {

/// One run of a model's kernels over all particles.
struct Pass {
    uint32_t number; ///< Since the lists were built.
    float time_step;
    float time; ///< From the start of the frame.
    /// From -1/2 to 1/2, and evenly spread over successive steps. It is added before rounding, so
    /// that changes too small to store still add up to the right amount.
    float dither;
    // A staggered model's first pass has no step to close, and its last has none to open.
    bool has_forces;
    bool closes;
    bool opens;
};

struct Stepping {
    uint32_t size;
    HotView from;
    HotView to;
    Rates* rates;
    ListView list;
    WallListView wall_list;
    Rates* pushes;
    Control* control;
    Space space;
    float allowance; ///< m that a particle may travel before the lists could miss a contact.
    glm::vec3 gravity;
    Tool tool;
    Pass pass;
    bool has_wall_kernel; ///< Whether one runs in this pass, beside the kernel for pairs.

    /// Passes are queued ahead, and those after the lists have run out do nothing.
    [[nodiscard]] TUMBLE_PORTABLE bool is_halted() const {
        return peek(control->halt) - 1 < pass.number;
    }

    TUMBLE_PORTABLE void fail(Fault::Cause cause) const {
        control->fault = cause;
        control->halt = pass.number + 1;
    }

    /// Zero for a particle that is near no wall. Others wait for the walls' kernel, so ask last.
    [[nodiscard]] TUMBLE_PORTABLE Rates push_on(uint32_t slot, const Row& row) const {
        if ((row.length & Row::near_wall) == 0) {
            return {};
        }
        const uint32_t first = wall_list.rows[slot].first;
        await_kernel_ahead();
        return pushes[first];
    }

    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 from_tool(const Mover& own) const {
        return tool.mode == ToolMode::none
                   ? glm::vec3(0)
                   : tool.acceleration(space.offset(own.core.point, glm::ivec3(0)),
                                       own.flow.velocity, pass.time, gravity);
    }

    /// `value + rate * time`, rounded so that on average nothing is lost.
    [[nodiscard]] TUMBLE_PORTABLE glm::vec3 advanced(glm::vec3 value, glm::vec3 rate,
                                                     float time) const {
#ifdef TUMBLE_SSE2
        const __m128 values = _mm_setr_ps(value.x, value.y, value.z, 0);
        const __m128 slopes = _mm_setr_ps(rate.x, rate.y, rate.z, 0);
        const __m128 magnitudes = _mm_and_ps(_mm_and_ps(values, _mm_set1_ps(INFINITY)),
                                             _mm_cmpneq_ps(slopes, _mm_setzero_ps()));
        const __m128 sums = values + (slopes * time + magnitudes * (pass.dither * 0x1p-23F));
        return {sums[0], sums[1], sums[2]};
#else
        TUMBLE_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const float magnitude =
                std::bit_cast<float>(std::bit_cast<uint32_t>(value[axis]) & 0x7f800000U);
            value[axis] += rate[axis] != 0 ? multiply_add(rate[axis], time,
                                                          magnitude * (pass.dither * 0x1p-23F))
                                           : 0;
        }
        return value;
#endif
    }

    TUMBLE_PORTABLE void move(Mover& own, glm::vec3 stride, float longest) const {
        const float length = quick_sqrt(glm::dot(stride, stride));
        if (!(length <= longest)) {
            own.flow.velocity = glm::vec3(0);
            fail(Fault::Cause::too_fast);
            return;
        }
        TUMBLE_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const int32_t steps =
                round_to_int(stride[axis] * space.steps_per_metre[axis] + pass.dither);
            own.core.point[axis] =
                static_cast<int32_t>(static_cast<uint32_t>(own.core.point[axis]) + steps);
        }
        own.turn.travel(length);
        if (own.turn.travelled() > allowance) {
            control->halt = pass.number + 1;
        }
    }
};

/// The base of a model's kernel for pairs.
struct PairKernel {
    Stepping stepping;

    [[nodiscard]] TUMBLE_PORTABLE bool overlaps_kernel_ahead() const {
        return stepping.has_wall_kernel;
    }
};

/// What the kernel for walls needs besides.
struct WallStepping {
    WallsView walls;
    const uint32_t* slots; ///< Those with a row.
    uint32_t count;
    ExactSum* sums; ///< By wall, then stripe.
    float travel;   ///< m; the most that a wall has gone since the lists were built.
};

class Physics {
public:
    virtual ~Physics() = default;

    struct Needs {
        uint32_t planes = 0; ///< Floats of history for each contact.
        float cling = 0;     ///< m beyond touching that a contact can last.
    };

    /// Whether a step ends with the forces at its new positions, as velocity Verlet's does.
    [[nodiscard]] virtual bool is_staggered() const = 0;

    /// Before each frame.
    virtual Needs configure(const Scene& scene, double time_step) = 0;
    virtual void queue(const Stepping& stepping, const WallStepping& walls) = 0;
};

template <class DeviceType>
std::unique_ptr<Physics> make_spheres_physics(DeviceType& device, const SolverSetup& setup);
template <class DeviceType>
std::unique_ptr<Physics> make_grains_physics(DeviceType& device, const SolverSetup& setup);

template <class DeviceType>
std::unique_ptr<Physics> make_liquid_physics(DeviceType& device, const SolverSetup& setup);

template <class DeviceType>
std::unique_ptr<Physics> make_physics(DeviceType& device, const SolverSetup& setup) {
    constexpr std::array all{make_spheres_physics<DeviceType>, make_grains_physics<DeviceType>,
                             make_liquid_physics<DeviceType>};
    return all.at(static_cast<size_t>(setup.scene->simulation.model))(device, setup);
}

} // namespace tumble
