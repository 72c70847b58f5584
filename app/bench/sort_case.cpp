// The `sort` case: (cell, particle) pairs, by each of our methods and by the libraries.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/frame/frame_loop.hpp"

#ifdef TUMBLE_HAS_CUDA
#include "app/bench/library_sorts.hpp"
#include "app/interop/interop_sort.hpp"
#endif

namespace tumble {
namespace {

/// Sorted keys at ten items to seven cells, with 5% of them moved to a neighbouring cell.
std::vector<uint32_t> coherent_keys(uint32_t count, int64_t side) {
    const std::array<int64_t, 6> hops{1, -1, side, -side, side * side, -side * side};
    std::vector<uint32_t> keys(count);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t random = scramble(i + 1);
        const int64_t hop = random % 100 < 5 ? hops[scramble(random) % hops.size()] : 0;
        keys[i] = std::clamp<int64_t>(int64_t{i} * 7 / 10 + hop, 0, side * side * side - 1);
    }
    return keys;
}

#ifdef TUMBLE_HAS_CUDA

double time_cub(CudaDevice& device, SortTrial& trial) {
    const Array<uint32_t> spare_keys(device, trial.size());
    const Array<uint32_t> spare_values(device, trial.size());
    CubSort sort{trial.size(), std::bit_width(trial.key_limit() - 1), device.stream(),
                 spare_keys.data(), spare_values.data()};
    sort(nullptr, nullptr);
    const Array<std::byte> scratch(device, sort.scratch_bytes);
    sort.scratch = scratch.data();
    return trial.time([&](uint32_t* keys, uint32_t* values) { sort(keys, values); });
}

void add_interop_loops(CudaDevice& device, const SortTrial& trial, BenchResult& result) {
    const render::Buffer keys(trial.size() * sizeof(uint32_t));
    const render::Buffer values(trial.size() * sizeof(uint32_t));
    // A buffer can have only one registration at a time, so each loop makes its own.
    const auto time = [&](const auto& refill, const auto& loop) {
        const auto settle = [] { check_cuda(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); };
        return median_microseconds(
            [&] {
                refill();
                glFinish();
                settle();
            },
            [&] {
                loop();
                settle();
            });
    };
    const render::Buffer unsorted_keys(trial.size() * sizeof(uint32_t));
    const render::Buffer unsorted_values(trial.size() * sizeof(uint32_t));
    {
        SharedBuffers unsorted(std::array{unsorted_keys.id(), unsorted_values.id()});
        const auto mapping = unsorted.map(device.stream());
        trial.fill(mapping.pointer<uint32_t>(0), mapping.pointer<uint32_t>(1));
    }
    const auto refill = [&] {
        const auto bytes = static_cast<GLsizeiptr>(trial.size() * sizeof(uint32_t));
        glCopyNamedBufferSubData(unsorted_keys.id(), keys.id(), 0, 0, bytes);
        glCopyNamedBufferSubData(unsorted_values.id(), values.id(), 0, 0, bytes);
    };
    {
        SharedBuffers shared_keys(std::array{keys.id()});
        SharedBuffers shared_values(std::array{values.id()});
        result["textbook_loop_us"] = time(refill, [&] {
            const auto mapped_keys = shared_keys.map(nullptr);
            const auto mapped_values = shared_values.map(nullptr);
            plain_thrust_sort(mapped_keys.pointer<uint32_t>(0), mapped_values.pointer<uint32_t>(0),
                              trial.size());
        });
    }
    InteropSort ours(device, keys.id(), values.id(), trial.size(), trial.key_limit());
    result["interop_loop_us"] = time(refill, [&] { ours.sort(); });
}

#endif

/// CUB, or on the CPU our radix sort, which stands in for it.
void add_best_library(Device& device, SortTrial& trial, const std::string& prefix,
                      BenchResult& result) {
#ifdef TUMBLE_HAS_CUDA
    if (device.backend() == Backend::cuda) {
        result[prefix + "cub_us"] = time_cub(as_cuda(device), trial);
        return;
    }
#endif
    static_cast<void>(device);
    result[prefix + "radix_us"] = trial.time(SortMethod::radix);
}

} // namespace

BenchResult bench_sort(const BenchSetup& setup) {
    Device& device = *setup.platform.device;
    const auto side = static_cast<uint32_t>(std::ceil(std::cbrt(2.0 * setup.particles)));
    const uint32_t cells = side * side * side;

    SortTrial trial(device, coherent_keys(setup.particles, side), cells);
    BenchResult result{{"us", trial.time(SortMethod::incremental)},
                       {"thrust_us", trial.time(SortMethod::thrust)},
                       {"radix_us", trial.time(SortMethod::radix)}};
    add_best_library(device, trial, "", result);
#ifdef TUMBLE_HAS_CUDA
    if (device.backend() == Backend::cuda) {
        result["plain_thrust_us"] = trial.time([&](uint32_t* keys, uint32_t* values) {
            plain_thrust_sort(keys, values, setup.particles);
        });
    }
    if (setup.platform.transfer == TransferKind::interop) {
        add_interop_loops(as_cuda(device), trial, result);
    }
#endif

    bool correct = trial.all_correct();
    const auto add_variant = [&](const std::string& prefix, const std::vector<uint32_t>& keys,
                                 uint32_t limit) {
        SortTrial variant(device, keys, limit);
        result[prefix + "us"] = variant.time(SortMethod::incremental);
        add_best_library(device, variant, prefix, result);
        correct = correct && variant.all_correct();
    };
    std::vector<uint32_t> keys(setup.particles, cells / 2);
    add_variant("equal_", keys, cells);
    for (uint32_t i = 0; i < setup.particles; ++i) {
        keys[i] = scramble(i + 1) % cells;
    }
    add_variant("random_", keys, cells);
    if (const std::optional<Scene> pile = pile_scene(setup.particles, 2000)) {
        Simulation simulation(device, *pile);
        simulation.step(2000);
        add_variant("pile_", simulation.solver().download_keys(),
                    simulation.solver().grid().key_limit);
    }
    result["check"] = correct;
    return result;
}

} // namespace tumble
