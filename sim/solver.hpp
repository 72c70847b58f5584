// What a simulation asks of the code that holds its particles, whichever back end runs it.
#pragma once

#include "sim/grid/hash_grid.hpp"
#include "sim/sort/sorter.hpp"
#include "sim/spheres/law.hpp"

namespace tumble {

struct alignas(16) DrawnSphere {
    glm::vec3 centre; ///< m from the middle of the domain.
    float radius;     ///< m, with the material in the five lowest bits.

    TUMBLE_PORTABLE static DrawnSphere of(glm::vec3 centre, const Kind& kind) {
        const auto bits = std::bit_cast<uint32_t>(kind.radius);
        return {centre, std::bit_cast<float>((bits & ~31U) | kind.material)};
    }
};

/// Device memory that is lent for the end of one frame, with one element for each particle.
struct FrameBuffers {
    uint32_t* cells = nullptr;
    uint32_t* indices = nullptr;
    DrawnSphere* spheres = nullptr; ///< Null, with `motions`, if nothing will be drawn.
    Motion* motions = nullptr;
};

/// A driven sphere during one frame, in metres from the middle of the domain.
struct alignas(16) Path {
    glm::vec3 centre; ///< At the start of the frame.
    float radius;
    glm::vec3 velocity;
    float growth; ///< m/s
};

/// What differs from one batch of steps to the next. It lives in device memory, so graphs survive
/// it.
struct alignas(16) StepInputs {
    Path ball;
    Path tool;
    ToolLaw tool_law;
    uint32_t first_step; ///< Counted from the start of the frame.
    uint32_t frame;
};

/// A particle and one that it overlaps, by id.
struct ContactPair {
    uint32_t own;
    uint32_t other;
    auto operator<=>(const ContactPair&) const = default;
};

/// Sums over the particles, for live plots.
struct Statistics {
    double kinetic_energy = 0;   ///< J
    double potential_energy = 0; ///< J, in gravity, above the lowest point of the domain.
    float top_speed_squared = 0;
    uint32_t occupied_cells = 0;
    uint32_t fullest_cell = 0;

    TUMBLE_PORTABLE void add(const Statistics& other) {
        kinetic_energy += other.kinetic_energy;
        potential_energy += other.potential_energy;
        top_speed_squared = fmaxf(top_speed_squared, other.top_speed_squared);
        occupied_cells += other.occupied_cells;
        fullest_cell = other.fullest_cell > fullest_cell ? other.fullest_cell : fullest_cell;
    }
};

/// Room on the device for a copy of the particles.
struct StateBuffers {
    Place* places;
    Motion* motions;
};

class Solver {
public:
    virtual ~Solver() = default;

    /// Queues `count` steps, re-binning between them with `method`.
    virtual void step(const SpheresLaw& law, StepInputs inputs, uint32_t count,
                      SortMethod method) = 0;

    // The end of a frame: these three, in this order, on the same buffers.
    virtual void write(const FrameBuffers& buffers) = 0;
    virtual void sort(SortMethod method, const FrameBuffers& buffers) = 0;
    virtual void reorder(const FrameBuffers& buffers) = 0;

    /// The first frame in which a sphere outran the time step, among the steps that have finished.
    [[nodiscard]] virtual std::optional<uint32_t> unstable_frame() const = 0;
    [[nodiscard]] virtual const HashGrid& grid() const = 0;

    /// Queues a copy of the particles, out of the solver or back in. Loading ends an instability.
    virtual void save(const StateBuffers& to) = 0;
    virtual void load(const StateBuffers& from) = 0;

    // These wait for the device, and do not change what follows.
    virtual Particles download() = 0;
    virtual Statistics statistics(glm::vec3 gravity) = 0;
    /// The particle with this id, which must exist.
    virtual std::pair<Place, Motion> find(uint32_t id) = 0;
    /// The keys that the latest sort was given.
    virtual std::vector<uint32_t> download_keys() = 0;
    /// In order; each pair appears from both sides, unless `own` picks one particle's.
    virtual std::vector<ContactPair> contacts(std::optional<uint32_t> own) = 0;
};

struct SolverSetup {
    const Particles* particles;
    Coordinates coordinates;
    uint32_t table_size = 0; ///< See `HashGrid::make`.
};

/// Device memory for each particle at most: with the largest table, every sort and any transfer.
constexpr uint64_t solver_bytes_per_particle = 232;
constexpr uint64_t solver_fixed_bytes = 4 << 20;

std::unique_ptr<Solver> make_solver_on(CpuDevice& device, const SolverSetup& setup);
std::unique_ptr<Solver> make_solver_on(CudaDevice& device, const SolverSetup& setup);

inline std::unique_ptr<Solver> make_solver(Device& device, const SolverSetup& setup) {
    return with_backend(device, [&](auto& own) { return make_solver_on(own, setup); });
}

} // namespace tumble
