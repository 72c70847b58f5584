// Schedules the `spheres` kernels. Compiled once for each back end.
#pragma once

#include "sim/spheres/kernels.hpp"

#include <algorithm>

namespace tumble {

template <class DeviceType> class SpheresSolver final : public Solver {
public:
    SpheresSolver(DeviceType& device, const SolverSetup& setup)
        : device_(&device), kinds_(setup.particles->kinds), device_kinds_(device, kinds_),
          unit_(setup.coordinates.unit), steps_per_metre_(1.0 / setup.coordinates.unit),
          cells_(device, make_grid(setup), *setup.particles), inputs_(device, 1), unstable_(device),
          recordings_(device) {}

    void step(const SpheresLaw& law, StepInputs inputs, uint32_t count, SortMethod method) override {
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

    Particles download() override {
        settle(SortMethod::incremental);
        Particles particles = cells_.download();
        particles.kinds = kinds_;
        return particles;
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
    typename DeviceType::Recordings recordings_;
};

} // namespace tumble
