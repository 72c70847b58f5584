#include "sim/device/cuda_device.hpp"
#include "sim/sort/tile_sort.hpp"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include <chrono>

namespace tumble {
namespace {

constexpr uint32_t threads = 512;
constexpr uint32_t own_per_thread = 4;
constexpr uint32_t posted_per_thread = 3;
constexpr uint32_t tile_size = threads * own_per_thread;
constexpr uint32_t inbox_size = threads * posted_per_thread;
constexpr uint32_t words_per_tile = 5;
constexpr uint32_t bucket_bits = 12;
constexpr uint32_t whole_warp = ~0U;
constexpr uint32_t few_tiles = 1024; ///< Up to here, adding up in each tile beats another launch.
constexpr uint32_t very_few_tiles = 31; ///< And up to here, so does choosing all ranges in each.
enum Verdict : uint32_t { undecided, will_sort, gave_up };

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
    uint32_t* starts;
    glm::uvec3* inboxes; ///< Key, value and first position.
    uint32_t* failed;
    volatile uint32_t* verdict;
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

__device__ void post(const Job& job, const uint32_t* lowest, glm::uvec3 pair) {
    uint32_t tile = 0;
    for (uint32_t end = job.tiles; end - tile > 1;) {
        const uint32_t middle = (tile + end) / 2;
        const bool beyond = lowest[middle] <= pair.x;
        tile = beyond ? middle : tile;
        end = beyond ? end : middle;
    }
    if (const uint32_t ticket = take_ticket(job.arrivals[tile]); ticket < inbox_size) {
        job.inboxes[size_t{tile} * inbox_size + ticket] = pair;
    } else {
        *job.failed = 1;
    }
}

/// Copies the pairs aside, and posts those that leave their tile.
template <bool ChoosesRanges>
__global__ void __launch_bounds__(threads) post_strays(const Job job) {
    await_kernel_ahead();
    admit_next_kernel();
    const uint32_t tile = blockIdx.x;
    const uint32_t first = tile * tile_size + threadIdx.x;
    const uint32_t count = !ChoosesRanges && peek(*job.failed) != 0 ? 0 : job.count;
    std::array<glm::uvec2, own_per_thread> pairs{};
    TUMBLE_UNROLL
    for (uint32_t k = 0, at = first; k < own_per_thread; ++k, at += threads) {
        pairs[k] = at < count ? glm::uvec2(job.keys[at], job.values[at]) : pairs[k];
    }
    for (uint32_t i = tile * threads + threadIdx.x; i < job.most_tiles; i += job.tiles * threads) {
        job.next_arrivals[i] = 0;
    }
    const uint32_t* lowest = job.lowest;
    if constexpr (ChoosesRanges) {
        __shared__ std::array<uint32_t, very_few_tiles + 1> chosen;
        for (uint32_t i = threadIdx.x / 32; i <= job.tiles; i += threads / 32) {
            if (const uint32_t key = lowest_key(job, i); threadIdx.x % 32 == 0) {
                chosen[i] = key;
            }
            if (tile == 0 && threadIdx.x % 32 == 0) {
                job.lowest[i] = chosen[i];
            }
        }
        lowest = chosen.data();
    }
    // Posting is slow, so the strays are gathered first, and then each gets a thread.
    __shared__ std::array<glm::uvec3, tile_size> strays;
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
    TUMBLE_UNROLL
    for (uint32_t k = 0, at = first; k < own_per_thread; ++k, at += threads) {
        if (at < count) {
            job.saved_keys[at] = pairs[k].x;
            job.saved_values[at] = pairs[k].y;
        }
        if (at < count && low <= high && (pairs[k].x < low || pairs[k].x >= high)) {
            strays[take_ticket(stray_count)] = {pairs[k], at};
        }
    }
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < stray_count; i += threads) {
        post(job, lowest, strays[i]);
    }
    if (threadIdx.x == 0) {
        job.stayers[tile] = min(tile_size, job.count - first) - stray_count;
    }
}

/// One block.
__global__ void __launch_bounds__(1024) find_starts(const Job job) {
    await_kernel_ahead();
    admit_next_kernel();
    using Scan = cub::BlockScan<uint32_t, 1024, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage scan;
    constexpr uint32_t each = 8;
    uint32_t before = 0;
    for (uint32_t base = 0; base < job.tiles; base += 1024 * each) {
        const uint32_t first = base + threadIdx.x * each;
        uint32_t sizes[each]; // NOLINT(modernize-avoid-c-arrays): CUB takes these.
        for (uint32_t k = 0; k < each; ++k) {
            sizes[k] = first + k < job.tiles ? job.stayers[first + k] + job.arrivals[first + k] : 0;
        }
        uint32_t total = 0;
        Scan(scan).ExclusiveSum(sizes, sizes, total);
        for (uint32_t k = 0; k < each && first + k < job.tiles; ++k) {
            job.starts[first + k] = before + sizes[k];
        }
        before += total;
        __syncthreads();
    }
}

/// A counting sort on the keys' leading bits, and then comparisons within each bucket.
__global__ void __launch_bounds__(threads, blocks_per_multiprocessor) sort_tiles(const Job job) {
    await_kernel_ahead();
    admit_next_kernel();
    constexpr uint32_t each = own_per_thread + posted_per_thread;
    constexpr uint32_t buckets_each = (1U << bucket_bits) / threads;
    using Scan = cub::BlockScan<uint32_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;
    using Reduce = cub::BlockReduce<uint3, threads>;
    struct alignas(16) Buckets {
        uint32_t counts[buckets_each]; // NOLINT(modernize-avoid-c-arrays): CUB takes these.
    };
    __shared__ Scan::TempStorage scan;
    __shared__ Reduce::TempStorage reduce;
    __shared__ std::array<Buckets, threads + 1> table;
    __shared__ std::array<uint64_t, tile_size + inbox_size> members;
    __shared__ uint3 range;
    uint32_t* const buckets = table[0].counts;

    const uint32_t tile = blockIdx.x;
    const bool failed = *job.failed != 0;
    if (tile + threadIdx.x == 0) {
        *job.verdict = failed ? gave_up : will_sort;
    }
    if (failed) {
        return;
    }
    const uint32_t low = job.lowest[tile];
    const uint32_t high = job.lowest[tile + 1];
    const uint32_t arrivals = job.arrivals[tile];
    constexpr uint32_t none = ~0U; // Above every key.
    std::array<glm::uvec3, each> pairs{};
    // The lowest key, one more than the highest, and the pairs in earlier tiles.
    uint3 bounds{none, 0, job.tiles > few_tiles && threadIdx.x == 0 ? job.starts[tile] : 0};
    for (uint32_t earlier = threadIdx.x; job.tiles <= few_tiles && earlier < tile;
         earlier += threads) {
        bounds.z += job.stayers[earlier] + job.arrivals[earlier];
    }
    TUMBLE_UNROLL
    for (uint32_t k = 0; k < each; ++k) {
        glm::uvec3& it = pairs[k];
        if (const uint32_t at = tile * tile_size + k * threads + threadIdx.x; k < own_per_thread) {
            it = at < job.count ? glm::uvec3(job.saved_keys[at], job.saved_values[at], at)
                                : glm::uvec3(none);
            it.x = it.x >= low && it.x < high ? it.x : none;
        } else {
            const uint32_t ticket = (k - own_per_thread) * threads + threadIdx.x;
            it = ticket < arrivals ? job.inboxes[size_t{tile} * inbox_size + ticket]
                                   : glm::uvec3(none);
        }
        bounds = {min(bounds.x, it.x), max(bounds.y, it.x + 1), bounds.z};
    }
    table[threadIdx.x] = {};
    bounds = Reduce(reduce).Reduce(
        bounds, [](uint3 a, uint3 b) { return uint3{min(a.x, b.x), max(a.y, b.y), a.z + b.z}; });
    if (threadIdx.x == 0) {
        range = bounds;
    }
    __syncthreads();

    const uint32_t base = range.x;
    const uint32_t start = range.z;
    const int shift = max(32 - __clz(static_cast<int>(range.y - 1 - base)) - int{bucket_bits}, 0);
    std::array<uint32_t, each> tickets{};
    TUMBLE_UNROLL
    for (uint32_t k = 0; k < each; ++k) {
        if (pairs[k].x != none) {
            tickets[k] = take_ticket(buckets[(pairs[k].x - base) >> shift]);
        }
    }
    __syncthreads();
    Buckets mine = table[threadIdx.x];
    uint32_t total = 0;
    Scan(scan).ExclusiveSum(mine.counts, mine.counts, total);
    table[threadIdx.x] = mine;
    if (threadIdx.x == 0) {
        table[threads].counts[0] = total;
    }
    __syncthreads();

    const auto order_of = [](glm::uvec3 pair) { return uint64_t{pair.x} << 32U | pair.z; };
    TUMBLE_UNROLL
    for (uint32_t k = 0; k < each; ++k) {
        if (pairs[k].x != none) {
            members[buckets[(pairs[k].x - base) >> shift] + tickets[k]] = order_of(pairs[k]);
        }
    }
    __syncthreads();
    TUMBLE_UNROLL
    for (const glm::uvec3 pair : pairs) {
        if (pair.x != none) {
            const uint32_t* const bucket = buckets + ((pair.x - base) >> shift);
            uint32_t slot = start + bucket[0];
            // Four at a time need no branch for most buckets, and wait less in a crowded one.
#pragma unroll 1
            for (uint32_t member = bucket[0], end = bucket[1]; member < end; member += 4) {
                TUMBLE_UNROLL
                for (uint32_t k = 0; k < 4; ++k) {
                    slot += member + k < end && members[member + k] < order_of(pair) ? 1 : 0;
                }
            }
            job.keys[slot] = pair.x;
            job.values[slot] = pair.y;
        }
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
    if (tiles <= very_few_tiles) {
        device_->launch("strays", post_strays<true>, tiles, threads, job);
    } else {
        device_->launch("ranges", choose_ranges, tiles * 32 / threads + 1, threads, job);
        device_->launch("strays", post_strays<false>, tiles, threads, job);
    }
    if (tiles > few_tiles) {
        device_->launch("starts", find_starts, 1, 1024, job);
    }
    device_->launch("tiles", sort_tiles, tiles, threads, job);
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
