// Visits the particles near one particle, each once and in an order that only the state decides.
#pragma once

#include "sim/grid/hash_grid.hpp"

namespace tumble {

/// Sketches are tested this many at a time. A row of three cells seldom holds more than seven.
#ifdef __CUDA_ARCH__
constexpr uint32_t sketch_batch = 7;
#else
constexpr uint32_t sketch_batch = 8;
#endif
constexpr uint32_t sketch_padding = 8; ///< A batch may run past the end of their array.

/// The most threads in a block that searches. The more there are, the more of their loads they
/// share; these take all the shared memory that a block can declare.
constexpr uint32_t search_threads = 768;

/// The particles in key order, as a kernel reads them.
struct SortedView {
    HashGrid grid;
    const uint32_t* starts;
    const uint32_t* sketches;
    const uint32_t* indices; ///< By slot: where the particle is in the two arrays below.
    const Place* places;
    const Motion* motions;
};

/// Bit k is set if sketch k may be within one cell width of `own`.
///
/// One subtraction gives all three differences as signed bytes. Truncation and borrows make them
/// wrong by less than (1, 2, 2) subcells, so the limit is 3 wider and no neighbour is missed.
TUMBLE_PORTABLE uint32_t near_sketches(const uint32_t* sketches, uint32_t own) {
    constexpr int radius = (1 << subcell_bits) + 3;
    constexpr int limit = radius * radius + 2;
    uint32_t bits = 0;
#if defined(__CUDA_ARCH__)
    TUMBLE_UNROLL
    for (int k = sketch_batch - 1; k >= 0; --k) {
        const auto delta = static_cast<int>(__ldg(sketches + k) - own);
        bits = __funnelshift_l(__dp4a(delta, delta, -limit), bits, 1); // Shifts in the sign.
    }
#elif defined(TUMBLE_SSE2)
    for (uint32_t k = 0; k < sketch_batch; k += 4) {
        const __m128i delta =
            _mm_sub_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(sketches + k)),
                          _mm_set1_epi32(static_cast<int>(own)));
        const __m128i even = _mm_srai_epi16(_mm_slli_epi16(delta, 8), 8);
        const __m128i odd = _mm_srai_epi16(delta, 8);
        const __m128i square = _mm_add_epi32(_mm_madd_epi16(even, even), _mm_madd_epi16(odd, odd));
        const __m128i inside = _mm_cmplt_epi32(square, _mm_set1_epi32(limit));
        bits |= static_cast<uint32_t>(_mm_movemask_ps(_mm_castsi128_ps(inside))) << k;
    }
#else
    for (uint32_t k = 0; k < sketch_batch; ++k) {
        const uint32_t delta = sketches[k] - own;
        const glm::ivec4 bytes = glm::i8vec4(delta, delta >> 8U, delta >> 16U, delta >> 24U);
        const glm::ivec4 square = bytes * bytes;
        bits |= (square.x + square.y + square.z + square.w < limit ? 1U : 0U) << k;
    }
#endif
    return bits;
}

/// Up to 32 slots from `first` on, one bit each.
struct alignas(8) SlotSet {
    uint32_t first;
    uint32_t bits;
};

/// Calls `visit(index)` for every other particle within a cell width of the one in `slot`,
/// and for a few that are just beyond it. There is no cap on their number.
///
/// Candidates are first collected and then visited, so that the threads of a warp do the costly
/// part together even though their neighbours lie in different rows.
template <class Visit>
TUMBLE_PORTABLE void for_each_neighbour(const SortedView& view, uint32_t slot, glm::ivec3 point,
                                        Visit& visit) {
    constexpr int rows = 9;
    constexpr uint32_t set_size = 32;
#ifdef __CUDA_ARCH__
    constexpr uint32_t pitch = search_threads;
    __shared__ SlotSet storage[(rows - 1) * pitch];
    SlotSet* const queue = storage + threadIdx.x;
#else
    constexpr uint32_t pitch = 1;
    SlotSet queue[rows - 1]; // NOLINT(modernize-avoid-c-arrays): the twin of the shared array.
#endif
    const glm::uvec3 subcell = view.grid.subcell(point);
    const uint32_t own = HashGrid::sketch(subcell);
    SlotSet set{0, 0}; // The first row's stays out of the queue.
    uint32_t queued = 0;
    bool crowded = false;

    TUMBLE_UNROLL
    for (int row = 0; row < rows; ++row) {
        const uint32_t* const start =
            view.starts + view.grid.key(subcell, row % 3 - 1, row / 3 - 1);
        const uint32_t first = start[-1];
        const uint32_t length = start[2] - first;
        uint32_t bits = near_sketches(view.sketches + first, own);
        if (length > sketch_batch) {
            crowded = crowded || length > set_size;
            for (uint32_t k = sketch_batch; k < length && k < set_size; k += sketch_batch) {
                bits |= near_sketches(view.sketches + first + k, own) << k;
            }
        }
        bits &= length < set_size ? (1U << length) - 1 : ~0U;
        if (row == rows / 2 && slot - first < set_size) {
            bits &= ~(1U << (slot - first));
        }
        if (row == 0) {
            set = {first, bits};
        } else {
            queue[queued] = {first, bits};
            queued += bits != 0 ? pitch : 0;
        }
    }

    // Each index is asked for a turn early, so that the visit waits for memory only once.
    uint32_t next = 0;
    const auto take = [&] {
        if (set.bits == 0) {
            set = queue[next];
            next += pitch;
        }
        const uint32_t other = set.first + lowest_set_bit(set.bits);
        set.bits &= set.bits - 1;
        return read_only(view.indices + other);
    };
    bool more = set.bits != 0 || queued != 0;
    for (uint32_t coming = more ? take() : 0; more;) {
        const uint32_t index = coming;
        more = set.bits != 0 || next != queued;
        if (more) {
            coming = take();
        }
        visit(index);
    }

    // Whatever did not fit a row's set.
    for (int row = 0; crowded && row < rows; ++row) {
        const uint32_t* const start =
            view.starts + view.grid.key(subcell, row % 3 - 1, row / 3 - 1);
        for (uint32_t other = start[-1] + set_size; other < start[2]; ++other) {
            if (other != slot) {
                visit(view.indices[other]);
            }
        }
    }
}

} // namespace tumble
