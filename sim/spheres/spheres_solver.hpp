// Schedules the `spheres` kernels. Compiled once for each back end.
#pragma once

#include "sim/spheres/observers.hpp"

#include <algorithm>

namespace tumble {

template <class DeviceType> class SpheresSolver final : public Solver {
public:
    SpheresSolver(DeviceType& device, const SolverSetup& setup)
        : device_(&device), kinds_(setup.particles->kinds), device_kinds_(device, kinds_),
          unit_(setup.coordinates.unit), steps_per_metre_(1.0 / setup.coordinates.unit),
          cells_(device, make_grid(setup), *setup.particles), inputs_(device, 1), unstable_(device),
          lane_sums_(device, many_lanes), sums_(device, few_lanes, Memory::host_visible),
          recordings_(device) {}

    void step(const SpheresLaw& law, StepInputs inputs, uint32_t count,
              SortMethod method) override {
        if (law != law_) {
            law_ = law;
            recordings_.forget();
        }
        // Bounded batches keep graphs small and few, however long a frame is.
        constexpr uint32_t longest_batch = 64;
        for (const uint32_t end = inputs.first_step + count; inputs.first_step < end;) {
            const uint32_t batch = std::min(end - inputs.first_step, longest_batch);
            device_->for_each("inputs", 1, StoreInputs{inputs, inputs_.data()});
            settle(method);
            if (method == SortMethod::incremental && batch > 1 && cells_.size() > 0) {
                recordings_.play(batch, [&] { queue_steps(batch, method); });
            } else {
                queue_steps(batch, method);
            }
            in_order_ = false;
            inputs.first_step += batch;
        }
    }

    void write(const FrameBuffers& buffers) override {
        if (in_order_) {
            cells_.mark_moved();
            in_order_ = false;
        }
        cells_.write_pairs(buffers.cells, buffers.indices);
        if (buffers.spheres != nullptr) {
            device_->for_each("write", cells_.size(),
                              WriteDrawn{cells_.moved(), {device_kinds_.data()}, unit_, buffers});
        }
    }

    void sort(SortMethod method, const FrameBuffers& buffers) override {
        cells_.sort_pairs(method, buffers.cells, buffers.indices);
    }

    void reorder(const FrameBuffers& buffers) override {
        cells_.reorder(buffers.indices);
        in_order_ = true;
    }

    [[nodiscard]] std::optional<uint32_t> unstable_frame() const override {
        return unstable_.raised() ? std::optional(*unstable_.data() - 1) : std::nullopt;
    }

    [[nodiscard]] const HashGrid& grid() const override { return cells_.grid(); }

    void save(const StateBuffers& to) override {
        settle(SortMethod::incremental);
        device_->copy(to.places, cells_.sorted().places, cells_.size() * sizeof(Place));
        device_->copy(to.motions, cells_.sorted().motions, cells_.size() * sizeof(Motion));
    }

    void load(const StateBuffers& from) override {
        settle(SortMethod::incremental); // Empties the count of what is being replaced.
        device_->synchronize();
        unstable_.lower();
        device_->for_each("load", cells_.size(),
                          StoreParticles{cells_.moved(), from.places, from.motions});
        in_order_ = false;
    }

    Statistics statistics(glm::vec3 gravity) override {
        // A CPU reads best from few streams, and a card needs many threads.
        const uint32_t lanes = device_->backend() == Backend::cpu ? 1 : many_lanes;
        const ParticleStatistics source{cells_.moved(), device_kinds_.data(), gravity * unit_};
        device_->for_each(
            "statistics", lanes,
            SumLanes<ParticleStatistics>{source, cells_.size(), lanes, lane_sums_.data()});
        device_->for_each(
            "sums", few_lanes,
            SumLanes<const Statistics*>{lane_sums_.data(), lanes, few_lanes, sums_.data()});
        device_->synchronize();
        Statistics total;
        for (uint32_t lane = 0; lane < few_lanes; ++lane) {
            total.add(sums_.data()[lane]);
        }
        return total;
    }

    Particles download() override {
        settle(SortMethod::incremental);
        Particles particles = cells_.download();
        particles.kinds = kinds_;
        return particles;
    }

    std::pair<Place, Motion> find(uint32_t id) override {
        const Array<Place> place(*device_, 1);
        const Array<Motion> motion(*device_, 1);
        device_->for_each("find", cells_.size(),
                          FindParticle{cells_.moved(), id, {place.data(), motion.data()}});
        return {place.download().front(), motion.download().front()};
    }

    std::vector<uint32_t> download_keys() override { return cells_.download_keys(); }

    std::vector<ContactPair> contacts(std::optional<uint32_t> own) override {
        settle(SortMethod::incremental);
        for (uint32_t capacity = 0;;) {
            const Array<ContactPair> pairs(*device_, capacity);
            const Array<uint32_t> count(*device_, 1);
            const ListContacts::Append append{pairs.data(), capacity, count.data(),
                                              own.value_or(ListContacts::everyone)};
            device_->for_each("contacts", cells_.size(),
                              ListContacts{cells_.sorted(), {device_kinds_.data()}, unit_, append});
            const uint32_t found = count.download().front();
            if (found == capacity) {
                std::vector<ContactPair> result = pairs.download();
                std::sort(result.begin(), result.end());
                return result;
            }
            capacity = found;
        }
    }

private:
    static constexpr uint32_t many_lanes = 32768;
    static constexpr uint32_t few_lanes = 1024;

    static HashGrid make_grid(const SolverSetup& setup) {
        const glm::dvec3 extent = setup.coordinates.extent();
        double reach = std::max({extent.x, extent.y, extent.z}) / max_cells_per_axis;
        for (const Kind& kind : setup.particles->kinds) {
            reach = std::max(reach, 2.0 * kind.radius);
        }
        return HashGrid::make(setup.coordinates, reach, setup.particles->size(), setup.table_size);
    }

    void settle(SortMethod method) {
        if (!in_order_) {
            cells_.rebin(method);
            in_order_ = true;
        }
    }

    /// The last step is left unsorted, for the frame's own sort.
    void queue_steps(uint32_t count, SortMethod method) {
        for (uint32_t step = 0; step < count; ++step) {
            if (step > 0) {
                cells_.rebin(method);
            }
            if (kinds_.size() == 1) {
                queue_forces(OneKind{kinds_[0], contact_between(law_, kinds_[0], kinds_[0])}, step);
            } else {
                queue_forces(ManyKinds{device_kinds_.data()}, step);
            }
        }
    }

    template <class Kinds> void queue_forces(const Kinds& kinds, uint32_t step) {
        device_->for_each("forces", cells_.size(),
                          StepSpheres<Kinds>{cells_.sorted(), cells_.moved(), law_, kinds, unit_,
                                             steps_per_metre_, inputs_.data(), unstable_.data(),
                                             step});
    }

    DeviceType* device_;
    std::vector<Kind> kinds_;
    Array<Kind> device_kinds_;
    glm::vec3 unit_;
    glm::vec3 steps_per_metre_;
    CellOrder<DeviceType> cells_;
    bool in_order_ = false; ///< Whether `cells_.sorted()` holds the latest state.
    SpheresLaw law_{};      ///< What the recordings were made with.
    Array<StepInputs> inputs_;
    Flag unstable_;
    Array<Statistics> lane_sums_;
    Array<Statistics> sums_;
    typename DeviceType::Recordings recordings_;
};

} // namespace tumble
