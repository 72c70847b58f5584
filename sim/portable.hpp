// What lets one source compile for the host and for CUDA: the marker, vectors and a few intrinsics.
#pragma once

#ifdef __CUDACC__
#include <cuda.h> // GLM reads CUDA_VERSION.
#define TUMBLE_PORTABLE __host__ __device__ __forceinline__
#define TUMBLE_UNROLL _Pragma("unroll")
#define TUMBLE_UNROLL_BY_FOUR _Pragma("unroll 4")
#else
#define TUMBLE_PORTABLE inline
#define TUMBLE_UNROLL
#define TUMBLE_UNROLL_BY_FOUR
#endif

#include <glm/ext/vector_common.hpp>
#include <glm/glm.hpp>

#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#define TUMBLE_SSE2
#endif

namespace tumble {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

/// A block's threads in a long CUDA loop whose body states no number. A large block covers several
/// rows of cells, which then share their neighbours in one multiprocessor's cache.
constexpr uint32_t block_size = 512;

/// Adds to a shared counter and returns what it held.
TUMBLE_PORTABLE uint32_t take_tickets(uint32_t& counter, uint32_t count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&counter, count);
#else
    return std::atomic_ref(counter).fetch_add(count, std::memory_order_relaxed);
#endif
}
TUMBLE_PORTABLE uint32_t take_ticket(uint32_t& counter) { return take_tickets(counter, 1); }

TUMBLE_PORTABLE uint32_t exchange_atomically(uint32_t& word, uint32_t value) {
#ifdef __CUDA_ARCH__
    return atomicExch(&word, value);
#else
    return std::atomic_ref(word).exchange(value, std::memory_order_relaxed);
#endif
}

TUMBLE_PORTABLE void add_atomically(int64_t& sum, int64_t value) {
#ifdef __CUDA_ARCH__
    atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
#else
    std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
#endif
}

TUMBLE_PORTABLE void raise_atomically(uint32_t& highest, uint32_t value) {
#ifdef __CUDA_ARCH__
    atomicMax(&highest, value);
#else
    const std::atomic_ref shared(highest);
    for (uint32_t seen = shared.load(std::memory_order_relaxed);
         seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed);) {
    }
#endif
}

/// Reads four or sixteen aligned bytes that nothing writes while the kernel runs.
template <class T> TUMBLE_PORTABLE T read_only(const T* at) {
#ifdef __CUDA_ARCH__
    using Bits = std::conditional_t<sizeof(T) == 16, uint4, uint32_t>;
    const Bits bits = __ldg(reinterpret_cast<const Bits*>(at));
    T value;
    memcpy(&value, &bits, sizeof(T));
    return value;
#else
    return *at;
#endif
}

/// The same for a word that no other thread wants, which need not push others out of the cache.
TUMBLE_PORTABLE uint32_t read_once(const uint32_t* at) {
#ifdef __CUDA_ARCH__
    uint32_t value = 0;
    asm("ld.global.nc.L1::no_allocate.u32 %0, [%1];" : "=r"(value) : "l"(at));
    return value;
#else
    return *at;
#endif
}

/// Reads a counter that other threads may be changing. The value may be out of date.
TUMBLE_PORTABLE uint32_t peek(const uint32_t& counter) {
#if defined(__CUDA_ARCH__)
    return __ldca(&counter);
#elif defined(_MSC_VER)
    return *static_cast<const volatile uint32_t*>(&counter);
#else
    return __atomic_load_n(&counter, __ATOMIC_RELAXED);
#endif
}

TUMBLE_PORTABLE uint32_t multiply_high(uint32_t a, uint32_t b) {
    return static_cast<uint32_t>((static_cast<uint64_t>(a) * b) >> 32U);
}

/// `bits` must not be zero.
TUMBLE_PORTABLE uint32_t lowest_set_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(bits)) - 1;
#else
    return std::countr_zero(bits);
#endif
}

/// `fmaxf` and `fminf` are library calls on the host. These give `b` if `a` is NaN, as those do.
TUMBLE_PORTABLE float larger(float a, float b) {
#if defined(__CUDA_ARCH__)
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

TUMBLE_PORTABLE float smaller(float a, float b) {
#if defined(__CUDA_ARCH__)
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}

TUMBLE_PORTABLE float clamped(float x, float low, float high) {
    return smaller(larger(x, low), high);
}

TUMBLE_PORTABLE float inverse_sqrt(float x) {
#ifdef __CUDA_ARCH__
    return rsqrtf(x);
#else
    return std::sqrt(x) * (1 / x); // The root and the quotient do not wait for each other.
#endif
}

/// On a card, these three may be off in the last bit or two, and take a denormal number for zero.
TUMBLE_PORTABLE float quick_inverse_sqrt(float x) {
#ifdef __CUDA_ARCH__
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return inverse_sqrt(x);
#endif
}

TUMBLE_PORTABLE float quick_sqrt(float x) {
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return std::sqrt(x);
#endif
}

TUMBLE_PORTABLE float quick_divide(float x, float y) {
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(y));
    return x * y;
#else
    return x / y;
#endif
}

/// Rounds the same way wherever it is inlined.
TUMBLE_PORTABLE float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
    return __fmaf_rn(a, b, c);
#else
    return a * b + c;
#endif
}

TUMBLE_PORTABLE int32_t round_to_int(float x) {
#if defined(__CUDA_ARCH__)
    return __float2int_rn(x);
#elif defined(TUMBLE_SSE2)
    return _mm_cvtss_si32(_mm_set_ss(x));
#else
    return static_cast<int32_t>(std::lrint(x));
#endif
}

/// Spreads the bits of `x`; the constants are Chris Wellons's "lowbias32".
TUMBLE_PORTABLE uint32_t scramble(uint32_t x) {
    x = (x ^ (x >> 16U)) * 0x7feb352dU;
    x = (x ^ (x >> 15U)) * 0x846ca68bU;
    return x ^ (x >> 16U);
}

/// A point of (-1, 1)³ with no zero component that depends on nothing but the two arguments.
TUMBLE_PORTABLE glm::vec3 random_vector(uint32_t seed, uint32_t id) {
    const uint32_t x = scramble(scramble(seed) + id);
    const uint32_t y = scramble(x + 1);
    const uint32_t z = scramble(y + 1);
    return (glm::vec3(x >> 9U, y >> 9U, z >> 9U) + 0.5F) * 0x1p-22F - 1.0F;
}

} // namespace tumble
