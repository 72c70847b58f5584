// The solver for plain spheres in a closed box, which sorts them in every step. Compiled once for
// each back end.
#pragma once

#include "sim/spheres/grouped_step.hpp"
#include "sim/spheres/observers.hpp"

#include <algorithm>

namespace tumble {

class CpuDevice;

struct SpheresSnapshot final : Snapshot {
    explicit SpheresSnapshot(Device& device) : places(device, 0), motions(device, 0) {}
    [[nodiscard]] uint64_t bytes() const override { return places.bytes() + motions.bytes(); }
    [[nodiscard]] Particles download() const override {
        return {places.download(size), motions.download(size), {}};
    }

    uint32_t size = 0;
    Array<Place> places;
    Array<Motion> motions;
};

template <class DeviceType> class SpheresSolver final : public Solver {
public:
    SpheresSolver(DeviceType& device, const SolverSetup& setup)
        : device_(&device), kinds_(setup.particles->kinds), device_kinds_(device, kinds_),
          unit_(setup.coordinates.unit), steps_per_metre_(1.0 / setup.coordinates.unit),
          cells_(device, make_grid(setup), *setup.particles), inputs_(device, 1), unstable_(device),
          statistics_(device), recordings_(device) {}

    void step(const StepPlan& plan, uint32_t count, SortMethod method) override {
        StepInputs inputs = plan.inputs;
        if (const SpheresLaw law = make_law(plan.scene, plan.time_step); law != law_) {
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
                const uint32_t side = cells_.side();
                recordings_.play(2 * batch + side, [&] { queue_steps(batch, method); });
                cells_.turn_to(side + batch);
            } else {
                queue_steps(batch, method);
            }
            in_order_ = false;
            inputs.first_step += batch;
        }
    }

    void write(const FrameBuffers& buffers) override {
        if (in_order_) {
            cells_.count();
            in_order_ = false;
        }
        cells_.write_pairs(buffers.cells, buffers.indices);
    }

    void sort(SortMethod method, const FrameBuffers& buffers) override {
        cells_.sort_pairs(method, buffers.cells, buffers.indices);
    }

    void reorder(const FrameBuffers& buffers) override {
        if (buffers.spheres != nullptr) {
            device_->for_each("write", size(),
                              WriteDrawn{cells_.moved(), {device_kinds_.data()}, unit_, buffers});
        }
        cells_.reorder(buffers.indices);
        in_order_ = true;
    }

    [[nodiscard]] std::optional<Fault> fault() const override {
        return unstable_.raised()
                   ? std::optional(Fault{*unstable_.data() - 1, Fault::Cause::too_fast})
                   : std::nullopt;
    }

    [[nodiscard]] uint32_t size() const override { return cells_.size(); }
    [[nodiscard]] HashGrid grid() const override { return cells_.grid(); }

    void save(std::unique_ptr<Snapshot>& snapshot) override {
        if (dynamic_cast<SpheresSnapshot*>(snapshot.get()) == nullptr) {
            snapshot = std::make_unique<SpheresSnapshot>(*device_);
        }
        auto& copy = dynamic_cast<SpheresSnapshot&>(*snapshot);
        copy.size = size();
        copy.places.assign(cells_.places(), size());
        copy.motions.assign(cells_.motions(), size());
    }

    void load(const Snapshot& snapshot) override {
        const auto& copy = dynamic_cast<const SpheresSnapshot&>(snapshot);
        device_->synchronize();
        unstable_.lower();
        cells_.places().assign(copy.places, size());
        cells_.motions().assign(copy.motions, size());
        cells_.count();
        in_order_ = false;
    }

    Statistics statistics(glm::vec3 gravity) override {
        return statistics_.of(
            *device_, ParticleStatistics{cells_.moved(), device_kinds_.data(), gravity * unit_},
            size());
    }

    Particles download(Detail /*detail*/) override {
        return {cells_.places().download(), cells_.motions().download(), {}};
    }

    std::optional<std::pair<Place, Motion>> find(uint32_t id) override {
        return find_particle(*device_, cells_.moved().places, cells_.moved().motions, size(), id);
    }

    std::vector<uint32_t> download_keys() override { return cells_.download_keys(); }

    std::vector<ContactPair> contacts(std::optional<uint32_t> own) override {
        settle(SortMethod::incremental);
        return collect_contacts(*device_, own, [&](const ContactSink& sink) {
            device_->for_each("contacts", size(),
                              ListContacts{cells_.sorted(), {device_kinds_.data()}, unit_, sink});
        });
    }

private:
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
            const bool is_last = step + 1 == count;
            const bool chained = !is_last && method == SortMethod::incremental;
            const MovedView next = cells_.begin_step(chained);
            if (kinds_.size() == 1) {
                queue_forces(OneKind{kinds_[0], contact_between(law_, kinds_[0], kinds_[0])}, next,
                             step);
            } else {
                queue_forces(ManyKinds{device_kinds_.data()}, next, step);
            }
            if (chained) {
                cells_.rebin_chained();
            } else if (!is_last) {
                cells_.rebin(method);
            }
        }
    }

    template <class Kinds>
    void queue_forces(const Kinds& kinds, const MovedView& next, uint32_t step) {
        const StepSpheres<Kinds> kernel{
            cells_.sorted(),  next, law_, kinds, unit_, steps_per_metre_, inputs_.data(),
            unstable_.data(), step};
        if constexpr (std::is_same_v<DeviceType, CpuDevice>) {
            device_->for_each("forces", cells_.size(), GroupedSpheres<Kinds>{kernel});
        } else {
            device_->for_each("forces", cells_.size(), kernel);
        }
        cells_.turn_to(cells_.side() + 1);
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
    StatisticsSum statistics_;
    typename DeviceType::Recordings recordings_;
};

} // namespace tumble
