// What a simulation asks of the code that holds its particles, whichever back end runs it.
#pragma once

#include "sim/grid/hash_grid.hpp"
#include "sim/scene/lattice.hpp"
#include "sim/sort/sorter.hpp"
#include "sim/tool.hpp"

namespace tumble {

struct alignas(16) DrawnSphere {
    glm::vec3 centre; ///< m from the middle of the domain.
    float radius;     ///< m, with the material in the five lowest bits.

    TUMBLE_PORTABLE static DrawnSphere of(glm::vec3 centre, const Kind& kind) {
        const auto bits = std::bit_cast<uint32_t>(kind.radius);
        return {centre, std::bit_cast<float>((bits & ~31U) | kind.material)};
    }
};

/// What else is drawn of a liquid, each as a share of 2¹⁵.
struct alignas(4) DrawnFields {
    static constexpr float widest_strain = 0.25F;
    std::int16_t strain; ///< Of `widest_strain`.
    std::int16_t foam;

    TUMBLE_PORTABLE static DrawnFields of(float strain, float foam) {
        const glm::vec2 shares =
            glm::clamp(glm::vec2(strain / widest_strain, foam), -1.0F, 1.0F) * 32767.0F;
        return {static_cast<std::int16_t>(shares.x), static_cast<std::int16_t>(shares.y)};
    }
};

/// Device memory that is lent for the end of one frame, with one element for each particle.
struct FrameBuffers {
    uint32_t* cells = nullptr;
    uint32_t* indices = nullptr;
    DrawnSphere* spheres = nullptr; ///< Null, with `motions`, if nothing will be drawn.
    Motion* motions = nullptr;
    DrawnFields* fields = nullptr; ///< Only for a liquid that will be drawn.
};

/// What differs from one batch of steps to the next. It can live in device memory, so that graphs
/// survive it.
struct alignas(16) StepInputs {
    Path ball;
    Tool tool;
    uint32_t first_step; ///< Counted from the start of the frame.
    uint32_t frame;
};

struct StepPlan {
    const Scene& scene;
    const std::vector<WallState>& walls; ///< At the start of the frame.
    double time_step;
    uint64_t steps_done; ///< Since the start of the run.
    StepInputs inputs;
};

/// A particle and one that it overlaps, by id.
struct ContactPair {
    uint32_t own;
    uint32_t other;
    auto operator<=>(const ContactPair&) const = default;
};

/// Sums over the particles, for live plots.
struct Statistics {
    double kinetic_energy = 0;   ///< J, with that of spin.
    double potential_energy = 0; ///< J, in gravity, above the lowest point of the domain.
    float top_speed_squared = 0;
    uint32_t occupied_cells = 0;
    uint32_t fullest_cell = 0;
    float top_strain = 0; ///< A liquid's.

    TUMBLE_PORTABLE void add(const Statistics& other) {
        kinetic_energy += other.kinetic_energy;
        potential_energy += other.potential_energy;
        top_speed_squared = larger(top_speed_squared, other.top_speed_squared);
        top_strain = larger(top_strain, other.top_strain);
        occupied_cells += other.occupied_cells;
        fullest_cell = other.fullest_cell > fullest_cell ? other.fullest_cell : fullest_cell;
    }
};

struct Fault {
    enum class Cause : uint32_t { none, too_fast, through_wall };
    uint32_t frame;
    Cause cause;
};

/// A copy of a solver's state between frames, on the device.
class Snapshot {
public:
    virtual ~Snapshot() = default;
    [[nodiscard]] virtual uint64_t bytes() const = 0;
    /// Without the kinds or the next id.
    [[nodiscard]] virtual Particles download() const = 0;
};

/// The particles that a frame removed.
struct Departures {
    uint64_t left = 0; ///< By an open face.
    uint64_t sunk = 0;

    [[nodiscard]] uint64_t total() const { return left + sunk; }
    void operator+=(const Departures& more) { *this = {left + more.left, sunk + more.sunk}; }
};

/// What a solver that has walls, emitters, sinks and gauges does between frames. All of it waits.
class Surroundings {
public:
    virtual ~Surroundings() = default;
    /// After a frame's last step.
    virtual Departures end_frame(const StepPlan& plan) = 0;
    /// By gauge; those that add up over a frame give zero before the first.
    virtual std::vector<glm::dvec3> read_gauges(const Scene& scene, uint32_t steps_per_frame) = 0;
    /// For each site, whether a particle is in its way.
    virtual std::vector<std::uint8_t> covered_sites(const Lattice& lattice) = 0;
    /// Their kinds must be ones that the solver was made with.
    virtual void append(const Particles& particles) = 0;
};

/// How much of the state a download takes.
enum class Detail {
    fields, ///< What an export shows.
    whole   ///< Also what steps remember. Between frames only.
};

class Solver {
public:
    virtual ~Solver() = default;

    /// Queues `count` steps, re-binning between them with `method`.
    virtual void step(const StepPlan& plan, uint32_t count, SortMethod method) = 0;
    /// Null for the solver of plain spheres in a closed box.
    virtual Surroundings* surroundings() { return nullptr; }

    // The end of a frame: these three, in this order, on the same buffers.
    virtual void write(const FrameBuffers& buffers) = 0;
    virtual void sort(SortMethod method, const FrameBuffers& buffers) = 0;
    virtual void reorder(const FrameBuffers& buffers) = 0;

    /// The first, among the steps that have finished.
    [[nodiscard]] virtual std::optional<Fault> fault() const = 0;
    [[nodiscard]] virtual uint32_t size() const = 0;
    /// For the smallest particles; its `key_limit` holds for all.
    [[nodiscard]] virtual HashGrid grid() const = 0;

    /// Queues a copy of the state, reusing the snapshot's memory if it can. It may be null.
    virtual void save(std::unique_ptr<Snapshot>& snapshot) = 0;
    /// From this solver's own snapshot. It ends a fault.
    virtual void load(const Snapshot& snapshot) = 0;

    // These wait for the device, and do not change what follows.
    /// Without the kinds or the next id.
    virtual Particles download(Detail detail = Detail::fields) = 0;
    virtual Statistics statistics(glm::vec3 gravity) = 0;
    virtual std::optional<std::pair<Place, Motion>> find(uint32_t id) = 0;
    /// The keys that the latest sort was given.
    virtual std::vector<uint32_t> download_keys() = 0;
    /// In order; each pair appears from both sides, unless `own` picks one particle's. Between
    /// frames only.
    virtual std::vector<ContactPair> contacts(std::optional<uint32_t> own) = 0;
};

struct SolverSetup {
    const Particles* particles;
    Coordinates coordinates;
    uint32_t table_size = 0; ///< See `HashGrid::make`.
    /// As the run starts. Without these two, it is plain spheres in a closed box.
    const Scene* scene = nullptr;
    const WallSet* walls = nullptr;
};

/// Device memory for each plain sphere at most: with the largest table, every sort and any
/// transfer.
constexpr uint64_t solver_bytes_per_particle = 232;
constexpr uint64_t solver_fixed_bytes = 4 << 20;

/// Plain spheres in a closed box move too far in a step for neighbour lists to pay, and have a
/// solver of their own.
bool is_plain(const Scene& scene, std::span<const Kind> kinds);

std::unique_ptr<Solver> make_solver(Device& device, const SolverSetup& setup);

std::unique_ptr<Solver> make_spheres_solver(CpuDevice& device, const SolverSetup& setup);
std::unique_ptr<Solver> make_spheres_solver(CudaDevice& device, const SolverSetup& setup);
std::unique_ptr<Solver> make_engine(CpuDevice& device, const SolverSetup& setup);
std::unique_ptr<Solver> make_engine(CudaDevice& device, const SolverSetup& setup);

} // namespace tumble
