// An array of structs, stored word by word so that a CPU loop over it can be vectorised.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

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
