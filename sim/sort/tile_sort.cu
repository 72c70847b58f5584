#include "sim/device/cuda_device.hpp"
#include "sim/sort/tile_sort.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>

#include <chrono>

namespace tumble {
namespace {

constexpr uint32_t threads = 512;
constexpr uint32_t warps = threads / 32;
constexpr uint32_t own_per_thread = 4;
constexpr uint32_t posted_per_thread = 3;
constexpr uint32_t tile_size = threads * own_per_thread;
constexpr uint32_t inbox_size = threads * posted_per_thread;
constexpr uint32_t words_per_tile = 5;
constexpr uint32_t bucket_bits = 12;
constexpr uint32_t whole_warp = ~0U;
constexpr uint32_t few_tiles = 1024;    ///< Up to here, another launch costs more than it saves.
constexpr uint32_t very_few_tiles = 31; ///< And up to here, each tile chooses all the ranges.
constexpr uint32_t most_placing_blocks = 256; ///< Each adds up all the tiles before its own.
using Entry = TileSort::Entry;
enum class Tiles { very_few, few, many };
enum Verdict : uint32_t { undecided, will_sort, gave_up };

/// Smaller blocks keep more loads in flight, which pays once the pairs outgrow the cache.
constexpr uint32_t posting_threads(Tiles tiles) {
    return tiles == Tiles::many ? threads / 2 : threads;
}

uint32_t tiles_for(uint32_t count) { return (count + tile_size - 1) / tile_size; }

struct Job {
    uint32_t count;
    uint32_t tiles;
    uint32_t* keys;
    uint32_t* values;
    uint32_t* saved_keys;
    uint32_t* saved_values;
    uint32_t* lowest; ///< By tile, and one more: the first key of its range.
    uint32_t* arrivals;
    uint32_t* next_arrivals; ///< For the next sort; this one clears `most_tiles` of them.
    uint32_t most_tiles;
    uint32_t* stayers;
    uint32_t* starts; ///< By tile, and one more: where its output starts. With many tiles only.
    Entry* inboxes;
    uint32_t* failed;
    volatile uint32_t* verdict;

    /// Of its output.
    [[nodiscard]] __device__ uint32_t size_of(uint32_t tile) const {
        return stayers[tile] + arrivals[tile];
    }
    /// This thread's part of the sum over the tiles before `end`.
    [[nodiscard]] __device__ uint32_t share_of_sizes(uint32_t end) const {
        uint32_t sum = 0;
        TUMBLE_UNROLL_BY_FOUR
        for (uint32_t tile = threadIdx.x; tile < end; tile += blockDim.x) {
            sum += size_of(tile);
        }
        return sum;
    }
};

/// For a whole warp: the median of 32 keys around the tile's start, which strays do not disturb.
__device__ uint32_t lowest_key(const Job& job, uint32_t tile) {
    if (tile == 0 || tile >= job.tiles) {
        return tile == 0 ? 0 : ~0U;
    }
    constexpr uint32_t stride = 8;
    const uint32_t lane = threadIdx.x % 32;
    const uint32_t key =
        job.keys[min(tile * tile_size + lane * stride - 16 * stride, job.count - 1)];
    uint32_t rank = 0;
    for (uint32_t other = 0; other < 32; ++other) {
        const uint32_t its = __shfl_sync(whole_warp, key, static_cast<int>(other));
        rank += its < key || (its == key && other < lane) ? 1 : 0;
    }
    const int middle = __ffs(static_cast<int>(__ballot_sync(whole_warp, rank == 16))) - 1;
    const uint32_t median = __shfl_sync(whole_warp, key, middle);
    // Ranking within a key is quadratic.
    if (__popc(__ballot_sync(whole_warp, key == median)) > 16 &&
        job.count - tile * tile_size > 16 * stride) {
        *job.failed = 1;
    }
    return median;
}

__global__ void choose_ranges(const Job job) {
    await_kernel_ahead();
    admit_next_kernel();
    const uint32_t tile = (blockIdx.x * threads + threadIdx.x) / 32;
    if (const uint32_t key = lowest_key(job, tile); tile <= job.tiles && threadIdx.x % 32 == 0) {
        job.lowest[tile] = key;
    }
}

__device__ void post(const Job& job, const uint32_t* lowest, Entry stray) {
    uint32_t tile = 0;
    for (uint32_t end = job.tiles; end - tile > 1;) {
        const uint32_t middle = (tile + end) / 2;
        const bool beyond = lowest[middle] <= stray.key;
        tile = beyond ? middle : tile;
        end = beyond ? end : middle;
    }
    if (const uint32_t ticket = take_ticket(job.arrivals[tile]); ticket < inbox_size) {
        job.inboxes[size_t{tile} * inbox_size + ticket] = stray;
    } else {
        *job.failed = 1;
    }
}

/// For a whole block: `job.lowest`, in shared memory if it is short. Use it after a barrier.
template <Tiles HowMany> __device__ const uint32_t* fetch_ranges(const Job& job) {
    if constexpr (HowMany == Tiles::many) {
        return job.lowest;
    } else {
        __shared__ std::array<uint32_t, few_tiles + 1> lowest;
        if constexpr (HowMany == Tiles::few) {
            for (uint32_t i = threadIdx.x; i <= job.tiles; i += blockDim.x) {
                lowest[i] = job.lowest[i];
            }
        } else {
            for (uint32_t i = threadIdx.x / 32; i <= job.tiles; i += blockDim.x / 32) {
                if (const uint32_t key = lowest_key(job, i); threadIdx.x % 32 == 0) {
                    lowest[i] = key;
                }
                if (blockIdx.x == 0 && threadIdx.x % 32 == 0) {
                    job.lowest[i] = lowest[i];
                }
            }
        }
        return lowest.data();
    }
}

/// Posts the pairs that leave their tile, and saves their values. With few tiles, it saves all
/// pairs.
template <Tiles HowMany>
__global__ void __launch_bounds__(posting_threads(HowMany)) post_strays(const Job job) {
    await_kernel_ahead();
    admit_next_kernel();
    constexpr bool saves_all = HowMany != Tiles::many;
    constexpr uint32_t pitch = posting_threads(HowMany);
    constexpr uint32_t each = tile_size / pitch;
    const uint32_t tile = blockIdx.x;
    const uint32_t first = tile * tile_size + threadIdx.x;
    std::array<glm::uvec2, each> pairs{};
    TUMBLE_UNROLL
    for (uint32_t k = 0, at = first; k < each; ++k, at += pitch) {
        if (at < job.count) {
            pairs[k] = {job.keys[at], saves_all ? job.values[at] : 0};
        }
    }
    const bool failed = HowMany != Tiles::very_few && peek(*job.failed) != 0;
    const uint32_t* const lowest = fetch_ranges<HowMany>(job);
    for (uint32_t i = tile * pitch + threadIdx.x; i < job.most_tiles; i += job.tiles * pitch) {
        job.next_arrivals[i] = 0;
    }
    // Posting is slow, so the strays are gathered first, and then each gets a thread.
    __shared__ std::array<Entry, tile_size> strays;
    __shared__ uint32_t stray_count;
    if (threadIdx.x == 0) {
        stray_count = 0;
    }
    __syncthreads();
    const uint32_t low = lowest[tile];
    const uint32_t high = lowest[tile + 1];
    if (low > high) {
        *job.failed = 1;
    }
    const uint32_t count = failed || low > high ? 0 : job.count;
    TUMBLE_UNROLL
    for (uint32_t k = 0, at = first; k < each; ++k, at += pitch) {
        if (saves_all && at < count) {
            job.saved_keys[at] = pairs[k].x;
            job.saved_values[at] = pairs[k].y;
        }
        if (at < count && (pairs[k].x < low || pairs[k].x >= high)) {
            strays[take_ticket(stray_count)] = {at, pairs[k].x};
        }
    }
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < stray_count; i += pitch) {
        const uint32_t value = saves_all ? 0 : job.values[strays[i].position];
        post(job, lowest, strays[i]);
        if (!saves_all) {
            job.saved_values[strays[i].position] = value;
        }
    }
    if (threadIdx.x == 0) {
        job.stayers[tile] = min(tile_size, job.count - first) - stray_count;
    }
}

/// For a whole warp.
__device__ void save_pairs(const Job& job, uint32_t first, uint32_t end) {
    constexpr uint32_t batch = 8; // Loads in flight.
    for (first += threadIdx.x % 32; first < end; first += 32 * batch) {
        std::array<glm::uvec2, batch> pairs{};
        TUMBLE_UNROLL
        for (uint32_t k = 0, at = first; k < batch; ++k, at += 32) {
            pairs[k] = at < end ? glm::uvec2(job.keys[at], job.values[at]) : pairs[k];
        }
        TUMBLE_UNROLL
        for (uint32_t k = 0, at = first; k < batch; ++k, at += 32) {
            if (at < end) {
                job.saved_keys[at] = pairs[k].x;
                job.saved_values[at] = pairs[k].y;
            }
        }
    }
}

/// Finds where each tile's output starts, and saves those of its pairs that another tile's output
/// will cover: as a rule, a few at each end. A warp takes a tile, and a block `rounds` of 32.
__global__ void __launch_bounds__(1024) place_tiles(const Job job, const uint32_t rounds) {
    await_kernel_ahead();
    admit_next_kernel();
    using Reduce = cub::BlockReduce<uint32_t, 1024>;
    using Scan = cub::WarpScan<uint32_t>;
    __shared__ Reduce::TempStorage reduce;
    __shared__ std::array<Scan::TempStorage, 32> scans;
    __shared__ uint32_t earlier;
    if (*job.failed != 0) {
        return;
    }
    const uint32_t warp = threadIdx.x / 32;
    const uint32_t lane = threadIdx.x % 32;
    uint32_t group = blockIdx.x * rounds * 32;
    if (const uint32_t sum = Reduce(reduce).Sum(job.share_of_sizes(group)); threadIdx.x == 0) {
        earlier = sum;
    }
    __syncthreads();
    for (uint32_t round = 0, before = earlier; round < rounds; ++round, group += 32) {
        const uint32_t size = group + lane < job.tiles ? job.size_of(group + lane) : 0;
        uint32_t sum = 0;
        uint32_t total = 0;
        Scan(scans[warp]).InclusiveSum(size, sum, total);
        const uint32_t end = before + __shfl_sync(whole_warp, sum, static_cast<int>(warp));
        const uint32_t start = end - __shfl_sync(whole_warp, size, static_cast<int>(warp));
        before += total;
        if (const uint32_t tile = group + warp; tile < job.tiles) {
            if (lane == 0) {
                job.starts[tile + 1] = end;
            }
            const uint32_t own_first = tile * tile_size;
            const uint32_t own_end = min(own_first + tile_size, job.count);
            save_pairs(job, own_first, min(start, own_end));
            save_pairs(job, max(end, own_first), own_end);
        }
    }
}

/// Of a tile's pairs.
struct Bounds {
    uint32_t lowest_key;
    uint32_t key_limit;
    uint32_t start; ///< Of the output.

    /// From each thread's part, for every thread. It is a barrier.
    [[nodiscard]] __device__ Bounds of_block() const {
        __shared__ std::array<Bounds, warps> parts;
        const Bounds part = of_warp();
        if (threadIdx.x % 32 == 0) {
            parts[threadIdx.x / 32] = part;
        }
        __syncthreads();
        return (threadIdx.x % 32 < warps ? parts[threadIdx.x % 32] : Bounds{~0U, 0, 0}).of_warp();
    }

    [[nodiscard]] __device__ Bounds of_warp() const {
        namespace cg = cooperative_groups;
        const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
        return {cg::reduce(warp, lowest_key, cg::less<uint32_t>()),
                cg::reduce(warp, key_limit, cg::greater<uint32_t>()),
                cg::reduce(warp, start, cg::plus<uint32_t>())};
    }
};

/// A counting sort on the keys' leading bits, and then comparisons within each bucket. It reads
/// the saved pairs, or if `InPlace`, the input itself where it can.
template <bool InPlace>
__global__ void __launch_bounds__(threads, blocks_per_multiprocessor) sort_tiles(const Job job) {
    await_kernel_ahead();
    admit_next_kernel();
    constexpr uint32_t each = own_per_thread + posted_per_thread;
    constexpr uint32_t buckets_each = (1U << bucket_bits) / threads;
    constexpr uint32_t batch = 4;  // Comparisons for each branch.
    constexpr uint32_t none = ~0U; // Above every key.
    using Scan = cub::BlockScan<uint32_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;
    struct alignas(16) Buckets {
        uint32_t counts[buckets_each]; // NOLINT(modernize-avoid-c-arrays): CUB takes these.
    };
    __shared__ Scan::TempStorage scan;
    __shared__ std::array<Buckets, threads + 1> table;
    __shared__ std::array<uint64_t, tile_size + inbox_size + batch> members;
    uint32_t* const buckets = table[1].counts;

    const uint32_t tile = blockIdx.x;
    const uint32_t low = job.lowest[tile];
    const uint32_t high = job.lowest[tile + 1];
    const uint32_t arrivals = job.arrivals[tile];
    // What lies where this tile's output goes is safe until this tile writes it.
    const uint32_t safe_first = InPlace ? job.starts[tile] : 0;
    const uint32_t safe_size = InPlace ? job.starts[tile + 1] - safe_first : 0;
    const auto is_safe = [&](uint32_t at) { return InPlace && at - safe_first < safe_size; };
    const bool failed = *job.failed != 0;
    if (tile + threadIdx.x == 0) {
        *job.verdict = failed ? gave_up : will_sort;
    }
    // With few tiles the wait for this matters, and the loads below are harmless.
    if (InPlace && failed) {
        return;
    }

    std::array<Entry, each> pairs{};
    TUMBLE_UNROLL
    for (uint32_t k = 0, at = tile * tile_size + threadIdx.x; k < own_per_thread;
         ++k, at += threads) {
        const uint32_t key = at < job.count ? (is_safe(at) ? job.keys : job.saved_keys)[at] : none;
        pairs[k] = {at, key >= low && key < high ? key : none};
    }
    TUMBLE_UNROLL
    for (uint32_t k = own_per_thread, at = threadIdx.x; k < each; ++k, at += threads) {
        pairs[k] = at < arrivals ? job.inboxes[size_t{tile} * inbox_size + at] : Entry{0, none};
    }
    Bounds bounds{none, 0, InPlace ? 0 : job.share_of_sizes(tile)};
    if (failed) {
        return;
    }
    TUMBLE_UNROLL
    for (const Entry pair : pairs) {
        bounds = {min(bounds.lowest_key, pair.key), max(bounds.key_limit, pair.key + 1),
                  bounds.start};
    }
    table[threadIdx.x + 1] = {};
    bounds = bounds.of_block();

    const uint32_t start = InPlace ? safe_first : bounds.start;
    const int shift = max(32 - __clz(static_cast<int>(bounds.key_limit - 1 - bounds.lowest_key)) -
                              int{bucket_bits},
                          0);
    const auto bucket_of = [&](uint32_t key) {
        return buckets + ((key - bounds.lowest_key) >> shift);
    };
    TUMBLE_UNROLL
    for (const Entry pair : pairs) {
        if (pair.key != none) {
            take_ticket(*bucket_of(pair.key));
        }
    }
    __syncthreads();
    Buckets mine = table[threadIdx.x + 1];
    uint32_t total = 0;
    Scan(scan).ExclusiveSum(mine.counts, mine.counts, total);
    table[threadIdx.x + 1] = mine;
    if (threadIdx.x == 0) {
        buckets[-1] = 0;
    }
    if (threadIdx.x < batch) {
        members[total + threadIdx.x] = ~uint64_t{0};
    }
    __syncthreads();
    // This moves each bucket's entry from its start to its end.
    TUMBLE_UNROLL
    for (const Entry pair : pairs) {
        if (pair.key != none) {
            members[take_ticket(*bucket_of(pair.key))] = uint64_t{pair.key} << 32U | pair.position;
        }
    }
    __syncthreads();

    // From here on the members are dealt out in turn, so a warp shares a crowded bucket.
    std::array<uint32_t, each> values{};
    TUMBLE_UNROLL
    for (uint32_t k = 0, i = threadIdx.x; k < each && i < total; ++k, i += threads) {
        const auto at = static_cast<uint32_t>(members[i]);
        values[k] = (is_safe(at) ? job.values : job.saved_values)[at];
    }
    if (InPlace) {
        __syncthreads();
    }
    TUMBLE_UNROLL
    for (uint32_t k = 0, i = threadIdx.x; k < each && i < total; ++k, i += threads) {
        const uint64_t own = members[i];
        const uint32_t* const end = bucket_of(own >> 32U);
        uint32_t other = end[-1];
        uint32_t slot = start + other;
        // A batch may run past the bucket, since all that follows is greater.
#pragma unroll 1
        do {
            TUMBLE_UNROLL
            for (uint32_t j = 0; j < batch; ++j) {
                slot += members[other++] < own ? 1 : 0;
            }
        } while (other < *end);
        job.keys[slot] = own >> 32U;
        job.values[slot] = values[k];
    }
}

} // namespace

TileSort::TileSort(CudaDevice& device, uint32_t count)
    : device_(&device), tiles_(device, size_t{words_per_tile} * (tiles_for(count) + 1)),
      inboxes_(device, size_t{tiles_for(count)} * inbox_size), failed_(device, 1),
      verdict_(device) {}

bool TileSort::sort(Workspace& workspace, uint32_t* keys, uint32_t* values, uint32_t count) {
    const uint32_t tiles = tiles_for(count);
    const auto most_tiles = static_cast<uint32_t>(tiles_.size() / words_per_tile);
    const auto part = [&](size_t number) { return tiles_.data() + number * most_tiles; };
    turn_ = 1 - turn_;
    const Job job{count,
                  tiles,
                  keys,
                  values,
                  workspace.take_words(count),
                  workspace.take_words(count),
                  part(2),
                  part(turn_),
                  part(1 - turn_),
                  most_tiles,
                  part(3),
                  part(4),
                  inboxes_.data(),
                  failed_.data(),
                  verdict_.data()};
    if (tiles > very_few_tiles) {
        device_->launch("ranges", choose_ranges, tiles * 32 / threads + 1, threads, job);
    }
    if (tiles > few_tiles) {
        const uint32_t rounds = (tiles - 1) / (32 * most_placing_blocks) + 1;
        device_->launch("strays", post_strays<Tiles::many>, tiles, posting_threads(Tiles::many),
                        job);
        device_->launch("starts", place_tiles, (tiles - 1) / (32 * rounds) + 1, 1024, job, rounds);
        device_->launch("tiles", sort_tiles<true>, tiles, threads, job);
    } else {
        device_->launch("strays",
                        tiles > very_few_tiles ? post_strays<Tiles::few>
                                               : post_strays<Tiles::very_few>,
                        tiles, threads, job);
        device_->launch("tiles", sort_tiles<false>, tiles, threads, job);
    }
    // The last kernel gives its verdict as it starts. Waiting for the device instead is slower, but
    // is what reports a fault.
    const auto patience = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (!verdict_.raised()) {
        if (std::chrono::steady_clock::now() > patience) {
            device_->synchronize();
        }
    }
    const bool sorted = *verdict_.data() == will_sort;
    verdict_.lower();
    if (!sorted) {
        failed_.zero();
    }
    return sorted;
}

} // namespace tumble
