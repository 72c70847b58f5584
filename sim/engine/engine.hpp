// The solver for every model that has neighbour lists, and for all that surrounds the particles.
// Compiled once for each back end.
#pragma once

#include "sim/engine/listing.hpp"
#include "sim/engine/meters.hpp"
#include "sim/engine/observers.hpp"
#include "sim/engine/ordering.hpp"
#include "sim/engine/physics.hpp"
#include "sim/scene/population.hpp"

namespace tumble {

template <class DeviceType> class Engine final : public Solver, public Surroundings {
public:
    Engine(DeviceType& device, const SolverSetup& setup)
        : device_(&device), space_(setup.scene->domain), kinds_(setup.particles->kinds),
          device_kinds_(device, kinds_), any_frozen_(std::ranges::any_of(kinds_, &Kind::frozen)),
          search_(search_for(*setup.scene, limiting_kinds(kinds_))),
          physics_(make_physics(device, setup)), state_(device, traits_of(*setup.scene).extras),
          spare_(device), control_(device, 1), walls_(device, setup),
          ordering_(device, state_, spare_, setup, search_), listing_(device, state_, search_),
          meters_(device, state_, setup, device_kinds_.data()), statistics_(device),
          covered_(device, 0) {
        state_.upload(*setup.particles);
    }

    void step(const StepPlan& plan, uint32_t count, SortMethod method) override {
        method_ = method;
        if (count == 0 || fault_) {
            return;
        }
        const uint32_t first = plan.inputs.first_step;
        if (first == 0) {
            begin_frame(plan);
        }
        const uint32_t passes = count + (physics_->is_staggered() ? 1 : 0);
        for (uint32_t done = 0; done < passes && !fault_;) {
            if (lists_are_stale_) {
                // A staggered pass makes the rates anew, unless it only opens a step.
                remove_departed(plan, !physics_->is_staggered() || done == 0, true);
                relist(plan, first + done);
            }
            done += run_batch(plan, done, passes);
        }
    }

    Surroundings* surroundings() override { return this; }

    Departures end_frame(const StepPlan& plan) override {
        if (!fault_) {
            remove_departed(plan, true, false);
        }
        in_mid_frame_ = false;
        in_order_ = false;
        return std::exchange(departures_, {});
    }

    std::vector<glm::dvec3> read_gauges(const Scene& scene, uint32_t steps_per_frame) override {
        return meters_.read(scene, steps_per_frame);
    }

    std::vector<std::uint8_t> covered_sites(const Lattice& lattice) override {
        const auto sites = static_cast<size_t>(lattice.size());
        covered_.reserve(sites);
        covered_.zero();
        device_->for_each("cover", state_.size,
                          CoverSites{lattice, space_, state_.hot.cores.data(), covered_.data()});
        return covered_.download(sites);
    }

    void append(const Particles& particles) override {
        state_.append(particles, kinds_);
        in_order_ = false;
    }

    // In mid-frame these only read: forces add up in slot order, so a sort would change the run.
    void write(const FrameBuffers& buffers) override {
        ordering_.write_keys(buffers.cells, buffers.indices, !in_mid_frame_);
    }
    void sort(SortMethod method, const FrameBuffers& buffers) override {
        ordering_.sort_pairs(method, buffers.cells, buffers.indices);
    }
    void reorder(const FrameBuffers& buffers) override {
        if (buffers.spheres != nullptr) {
            device_->for_each("write", state_.size,
                              DrawParticles{observed(), state_.cold.rates.data(), buffers});
        }
        if (!in_mid_frame_) {
            ordering_.reorder(buffers.indices, true);
            in_order_ = true;
        }
    }

    [[nodiscard]] std::optional<Fault> fault() const override { return fault_; }
    [[nodiscard]] uint32_t size() const override { return state_.size; }
    [[nodiscard]] HashGrid grid() const override { return ordering_.finest(); }

    void save(std::unique_ptr<Snapshot>& snapshot) override {
        settle();
        if (dynamic_cast<EngineState*>(snapshot.get()) == nullptr) {
            snapshot = std::make_unique<EngineState>(*device_, state_.extras_are);
        }
        dynamic_cast<EngineState&>(*snapshot).copy_from(state_);
    }

    void load(const Snapshot& snapshot) override {
        state_.copy_from(dynamic_cast<const EngineState&>(snapshot));
        ordering_.lists_are_fresh = in_order_ = in_mid_frame_ = false;
        departures_ = {};
        fault_.reset();
    }

    Particles download(Detail detail) override {
        if (detail == Detail::whole) {
            settle();
            return state_.download();
        }
        const UnpackParticles unpacked = unpack();
        Particles particles{std::vector<Place>(size()),
                            std::vector<Motion>(size()),
                            {},
                            0,
                            state_.extras_are,
                            std::vector<glm::vec4>(state_.extras_are != Extras::none ? size() : 0)};
        device_->download(particles.places.data(), unpacked.places, size() * sizeof(Place));
        device_->download(particles.motions.data(), unpacked.motions, size() * sizeof(Motion));
        device_->download(particles.extras.data(), unpacked.extras,
                          particles.extras.size() * sizeof(glm::vec4));
        return particles;
    }

    Statistics statistics(glm::vec3 gravity) override {
        const Array<Tally>& tallies = ordering_.table().tallies();
        return statistics_.of(*device_,
                              EngineStatistics{observed(), tallies.data(),
                                               static_cast<uint32_t>(tallies.size()),
                                               gravity * glm::vec3(space_.coordinates.unit)},
                              size());
    }

    std::optional<std::pair<Place, Motion>> find(uint32_t id) override {
        const UnpackParticles unpacked = unpack();
        return find_particle(*device_, unpacked.places, unpacked.motions, size(), id);
    }

    std::vector<uint32_t> download_keys() override {
        return ordering_.table().download_keys(size());
    }

    std::vector<ContactPair> contacts(std::optional<uint32_t> own) override {
        settle();
        return collect_contacts(*device_, own, [&](const ContactSink& sink) {
            device_->for_each("contacts", size(),
                              SearchContacts{ordering_.grid(), state_.hot.cores.data(),
                                             state_.cold.tags.data(), search_.pair_reach, sink});
        });
    }

private:
    [[nodiscard]] Observed observed() const {
        return {space_, state_.hot.view(), state_.cold.tags.data(), device_kinds_.data(),
                state_.extras_are};
    }

    /// Into the spare arrays, which hold nothing between passes.
    UnpackParticles unpack() {
        spare_.reserve(size());
        const UnpackParticles kernel{observed(), reinterpret_cast<Place*>(spare_.cores.data()),
                                     reinterpret_cast<Motion*>(spare_.flows.data()),
                                     reinterpret_cast<glm::vec4*>(spare_.turns.data())};
        device_->for_each("unpack", size(), kernel);
        return kernel;
    }

    void settle() {
        if (in_mid_frame_) {
            throw std::logic_error("the engine is sorted on request between frames only");
        }
        if (!std::exchange(in_order_, true)) {
            ordering_.sort(method_, 0, true);
        }
    }

    void begin_frame(const StepPlan& plan) {
        settle();
        in_mid_frame_ = true;
        needs_ = physics_->configure(plan.scene, plan.time_step);
        walls_.begin_frame(plan);
        meters_.begin_frame(plan);
        relist(plan, 0);
    }

    void remove_departed(const StepPlan& plan, bool with_rates, bool always_sort) {
        const Departures gone = meters_.take_census(plan.scene, control_);
        departures_ += gone;
        if (always_sort || gone.total() > 0) {
            ordering_.sort(method_, static_cast<uint32_t>(gone.total()), with_rates);
        }
    }

    void relist(const StepPlan& plan, uint32_t step) {
        walls_.prepare(plan, step, 0);
        meters_.note_positions(plan.scene);
        listing_.build(ordering_.grid(), walls_, needs_.planes,
                       any_frozen_ ? device_kinds_.data() : nullptr, control_);
        ordering_.lists_are_fresh = true;
        lists_are_stale_ = false;
        passes_since_listing_ = 0;
        wall_travel_ = 0;
    }

    [[nodiscard]] Pass make_pass(const StepPlan& plan, uint32_t index, uint32_t passes) const {
        const bool staggered = physics_->is_staggered();
        // The golden ratio spreads every run of steps evenly.
        const auto turn = static_cast<uint32_t>((plan.steps_done + index) * 0x9e3779b9U);
        return {.number = 0,
                .time_step = static_cast<float>(plan.time_step),
                .time = static_cast<float>((plan.inputs.first_step + index) * plan.time_step),
                .dither = (static_cast<float>(turn >> 9U) + 0.5F) * 0x1p-23F - 0.5F,
                .has_forces = !staggered || index > 0 || plan.steps_done == 0,
                .closes = !staggered || index > 0,
                .opens = !staggered || index + 1 < passes};
    }

    /// Queues about as many passes as the last lists lasted for. Returns how many of them ran.
    uint32_t run_batch(const StepPlan& plan, uint32_t first, uint32_t passes) {
        const uint32_t expected = lifetime_ > passes_since_listing_
                                      ? lifetime_ - passes_since_listing_ + 1
                                      : passes_since_listing_ / 4;
        const uint32_t limit = std::min(passes - first, std::clamp(expected, 3U, 256U));
        const std::vector<float> wall_strides =
            walls_.prepare(plan, plan.inputs.first_step + first, limit);
        const float allowance = (search_.margin - needs_.cling) / 2;
        Stepping stepping{state_.size,
                          state_.hot.view(),
                          spare_.view(),
                          state_.cold.rates.data(),
                          state_.lists.view(),
                          state_.lists.wall_view(),
                          listing_.pushes(),
                          control_.data(),
                          space_,
                          allowance,
                          plan.scene.simulation.gravity,
                          plan.inputs.tool,
                          {},
                          false};
        uint32_t ran = 0;
        for (; ran < limit && wall_travel_ <= allowance; ++ran) {
            stepping.pass = make_pass(plan, first + ran, passes);
            stepping.pass.number = passes_since_listing_ + ran;
            const uint32_t near_walls = stepping.pass.has_forces ? listing_.near_walls() : 0;
            stepping.has_wall_kernel = near_walls > 0;
            physics_->queue(stepping, {walls_.view(ran), listing_.near_slots(), near_walls,
                                       meters_.wall_sums(), wall_travel_});
            std::swap(stepping.from, stepping.to);
            wall_travel_ += stepping.pass.opens ? wall_strides[ran] : 0;
        }

        const Control control = control_.download().front();
        ran = control.halt != 0 ? control.halt - passes_since_listing_ : ran;
        passes_since_listing_ += ran;
        lists_are_stale_ = control.halt != 0 || wall_travel_ > allowance;
        lifetime_ =
            lists_are_stale_ ? passes_since_listing_ : std::max(lifetime_, passes_since_listing_);
        if (ran % 2 == 1) {
            std::swap(state_.hot, spare_);
        }
        if (control.fault != Fault::Cause::none) {
            fault_ = {plan.inputs.frame, control.fault};
        }
        return ran;
    }

    DeviceType* device_;
    Space space_;
    std::vector<Kind> kinds_;
    Array<Kind> device_kinds_;
    bool any_frozen_;
    Search search_;
    std::unique_ptr<Physics> physics_;
    EngineState state_;
    HotArrays spare_;
    Array<Control> control_;
    DeviceWalls walls_;
    Ordering<DeviceType> ordering_;
    Listing<DeviceType> listing_;
    Meters<DeviceType> meters_;
    StatisticsSum statistics_;
    Array<std::uint8_t> covered_;

    Physics::Needs needs_;
    SortMethod method_ = SortMethod::incremental;
    bool in_order_ = false;
    bool in_mid_frame_ = false;
    bool lists_are_stale_ = false;
    uint32_t passes_since_listing_ = 0;
    uint32_t lifetime_ = 16; ///< Passes that the last lists lasted for. It only sizes batches.
    float wall_travel_ = 0;  ///< m since the lists were built.
    Departures departures_;
    std::optional<Fault> fault_;
};

} // namespace tumble
