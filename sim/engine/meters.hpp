// Feeds a scene's gauges on the device, and removes the particles that have left or been sunk.
#pragma once

#include "sim/engine/state.hpp"
#include "sim/gauges/gauges.hpp"

namespace tumble {

template <class GaugeType> struct FeedGauge {
    static constexpr uint32_t threads = 128;
    static constexpr uint32_t blocks = 4;
    GaugeType gauge;
    Coordinates coordinates;
    HotView hot;
    const Core* before;
    const Tag* tags;
    const Kind* kinds;
    Extras extras;
    uint32_t materials; ///< One bit for each that counts.
    Deposit deposit;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const Kind kind = kinds[tags[slot].kind];
        if ((materials >> kind.material & 1U) != 0) {
            gauge({coordinates.to_metres(hot.cores[slot].point),
                   coordinates.to_metres(before[slot].point), kind.radius, 1.0 / kind.inverse_mass,
                   kind.material, extra_of(hot.flows[slot], hot.turns[slot], extras)},
                  {deposit.sums + size_t{slot % sum_stripes} * sums_per_meter, deposit.bins});
        }
    }
};

struct RemoveParticles {
    static constexpr uint32_t threads = 256;
    static constexpr uint32_t blocks = 4;
    Coordinates coordinates;
    glm::ivec3 low; ///< A centre beyond these has left.
    glm::ivec3 high;
    const Region* sinks;
    uint32_t sink_count;
    const Core* cores;
    Tag* tags;
    Control* control;
    TUMBLE_PORTABLE void operator()(uint32_t slot) const {
        const glm::ivec3 point = cores[slot].point;
        const bool left = glm::clamp(point, low, high) != point;
        bool sunk = false;
        for (uint32_t i = 0; i < sink_count; ++i) {
            sunk = sunk || sinks[i].distance(coordinates.to_metres(point)) < 0;
        }
        if (left || sunk) {
            tags[slot].kind = Tag::removed;
            take_ticket(left ? control->left : control->sunk);
        }
    }
};

template <class DeviceType> class Meters {
public:
    Meters(DeviceType& device, EngineState& state, const SolverSetup& setup, const Kind* kinds)
        : device_(&device), state_(&state), coordinates_(setup.coordinates), kinds_(kinds),
          walls_(setup.scene->walls.size() + 1),
          sums_(device, setup.scene->gauges.empty()
                            ? 0
                            : (walls_ + setup.scene->gauges.size()) * meter_size),
          bins_(device, 0), sinks_(device, 0), before_(device, 0) {
        for (const Kind& kind : setup.particles->kinds) {
            radius_ = std::max<double>(radius_, kind.radius);
        }
    }

    [[nodiscard]] ExactSum* wall_sums() const { return sums_.data(); }

    void begin_frame(const StepPlan& plan) {
        const Scene& scene = plan.scene;
        sums_.zero();
        std::vector<Region> sinks;
        for (const Sink& sink : scene.sinks) {
            if (is_during(scene, sink.when, plan.inputs.frame)) {
                sinks.push_back(Region::of(sink, scene.domain));
            }
        }
        sink_count_ = static_cast<uint32_t>(sinks.size());
        sinks_.write(0, sinks);
    }

    /// After each sort within a frame, and at its start.
    void note_positions(const Scene& scene) {
        bool wanted = false;
        visit_gauges(scene, 1, [&]<class Type>(size_t /*i*/, const Type& /*gauge*/) {
            wanted = wanted || Type::needs.feed == Feed::moves;
        });
        before_.assign(state_->hot.cores, wanted ? state_->size : 0);
    }

    /// Feeds the gauges of moves, and tags the particles that are gone. `control` must be zero.
    Departures take_census(const Scene& scene, const Array<Control>& control) {
        visit_gauges(scene, 1, [&]<class Type>(size_t i, const Type& gauge) {
            if constexpr (Type::needs.feed == Feed::moves) {
                feed(scene, i, gauge, before_.data());
            }
        });
        if (sink_count_ == 0 && std::ranges::count(scene.domain.boundary, Face::open) == 0) {
            return {};
        }
        std::array<glm::ivec3, 2> limits{};
        for (int face = 0; face < 6; ++face) {
            const int32_t limit =
                scene.domain.boundary.at(face) == Face::open ? half_span : INT32_MAX;
            limits.at(face % 2)[face / 2] = face % 2 == 0 ? -limit : limit;
        }
        device_->for_each("remove", state_->size,
                          RemoveParticles{coordinates_, limits[0], limits[1], sinks_.data(),
                                          sink_count_, state_->hot.cores.data(),
                                          state_->cold.tags.data(), control.data()});
        const Control counted = control.download().front();
        return {counted.left, counted.sunk};
    }

    /// Waits for the device once, and again for each gauge that has bins.
    std::vector<glm::dvec3> read(const Scene& scene, uint32_t steps) {
        visit_gauges(scene, steps, [&]<class Type>(size_t i, const Type& gauge) {
            if (gauge.bins() == 0) {
                feed_afresh(scene, i, gauge);
            }
        });
        std::vector<ExactSum> sums = sums_.download();
        std::vector<glm::dvec3> values;
        visit_gauges(scene, steps, [&]<class Type>(size_t i, const Type& gauge) {
            const size_t meter =
                Type::needs.feed == Feed::wall ? gauged_wall(scene, scene.gauges[i]) : walls_ + i;
            if (gauge.bins() > 0) {
                bins_.reserve(gauge.bins());
                device_->zero(bins_.data(), gauge.bins() * sizeof(uint32_t));
                feed_afresh(scene, i, gauge);
                device_->download(&sums[meter * meter_size], sums_.data() + meter * meter_size,
                                  meter_size * sizeof(ExactSum));
            }
            values.push_back(gauge.read({totals_of(sums, meter), bins_.download(gauge.bins())}));
        });
        return values;
    }

private:
    static constexpr size_t meter_size = size_t{sum_stripes} * sums_per_meter;

    template <class Visit>
    void visit_gauges(const Scene& scene, uint32_t steps, const Visit& visit) const {
        for (size_t i = 0; i < scene.gauges.size(); ++i) {
            std::visit([&](const auto& gauge) { visit(i, gauge); },
                       make_gauge({scene, scene.gauges[i], radius_, steps, state_->size}));
        }
    }

    template <class Type>
    void feed(const Scene& scene, size_t i, const Type& gauge, const Core* before) {
        const std::string& material = scene.gauges[i].material;
        device_->for_each(
            "gauge", state_->size,
            FeedGauge<Type>{gauge,
                            coordinates_,
                            state_->hot.view(),
                            before,
                            state_->cold.tags.data(),
                            kinds_,
                            state_->extras_are,
                            material.empty() ? ~0U : 1U << find_material(scene, material, ""),
                            {sums_.data() + (walls_ + i) * meter_size, bins_.data()}});
    }

    template <class Type> void feed_afresh(const Scene& scene, size_t i, const Type& gauge) {
        if constexpr (Type::needs.feed == Feed::state) {
            device_->zero(sums_.data() + (walls_ + i) * meter_size, meter_size * sizeof(ExactSum));
            feed(scene, i, gauge, state_->hot.cores.data());
        }
    }

    /// The stripes are joined as whole numbers too, since which one a particle adds to may vary.
    [[nodiscard]] static Totals totals_of(const std::vector<ExactSum>& sums, size_t meter) {
        std::array<ExactSum, meter_size> stripes{};
        std::copy_n(&sums[meter * meter_size], meter_size, stripes.begin());
        Totals totals{};
        for (size_t i = meter_size - 1; i >= sums_per_meter; --i) {
            std::ranges::transform(stripes[i].limbs, stripes[i - sums_per_meter].limbs,
                                   stripes[i - sums_per_meter].limbs.begin(), std::plus());
        }
        std::transform(stripes.begin(), stripes.begin() + sums_per_meter, totals.begin(),
                       [](const ExactSum& it) { return it.value(); });
        return totals;
    }

    DeviceType* device_;
    EngineState* state_;
    Coordinates coordinates_;
    const Kind* kinds_;
    double radius_ = 1e-6;
    size_t walls_;         ///< With the domain's.
    Array<ExactSum> sums_; ///< Each wall's, and then each gauge's.
    Array<uint32_t> bins_;
    Array<Region> sinks_;
    uint32_t sink_count_ = 0;
    Array<Core> before_;
};

} // namespace tumble
