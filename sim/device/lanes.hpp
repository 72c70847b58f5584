// An array of structs, stored word by word so that a CPU loop over it can be vectorised.
#pragma once

#include "sim/portable.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

// Marks a function with loops over `Lanes`. Where it can, it is compiled twice, and the CPU picks.
// AVX2 alone fuses no products, so both give the same bits.
#if defined(TUMBLE_SSE2) && defined(__GLIBC__) && !defined(__clang__)
#define TUMBLE_VECTORISED [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define TUMBLE_VECTORISED [[gnu::flatten]]
#endif

namespace tumble {

/// Only the first `Bytes` of each are kept. It is not cleared: `set` a lane before `get`.
template <class T, uint32_t Count, size_t Bytes = sizeof(T)> class Lanes { // NOLINT(*-member-init)
public:
    [[nodiscard]] T get(uint32_t lane) const {
        T value{};
        each_word([&](size_t word) {
            std::memcpy(reinterpret_cast<char*>(&value) + 4 * word, &words_[word][lane], 4);
        });
        return value;
    }
    void set(uint32_t lane, const T& value) {
        each_word([&](size_t word) {
            std::memcpy(&words_[word][lane], reinterpret_cast<const char*>(&value) + 4 * word, 4);
        });
    }

    /// Adds the first `count` lanes to `total`, word by word as floats. The order is spelt out, so
    /// that the width of a CPU's vectors cannot change the result.
    void add_to(T& total, uint32_t count) {
        each_word([&](size_t word) {
            std::array<float, 8> sums{};
            std::fill_n(&words_[word][count], sums.size(), 0.0F);
            for (uint32_t first = 0; first < count; first += sums.size()) {
                for (uint32_t k = 0; k < sums.size(); ++k) {
                    sums[k] += words_[word][first + k];
                }
            }
            reinterpret_cast<float*>(&total)[word] += ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
                                                      ((sums[1] + sums[5]) + (sums[3] + sums[7]));
        });
    }

private:
    template <class Use> static void each_word(const Use& use) {
        [&]<size_t... Word>(std::index_sequence<Word...>) {
            (use(Word), ...);
        }(std::make_index_sequence<Bytes / 4>());
    }

    /// The rows are a cache line longer than need be, so that they fall in different sets.
    alignas(64) std::array<std::array<float, Count + 16>, Bytes / 4> words_;
};

} // namespace tumble
