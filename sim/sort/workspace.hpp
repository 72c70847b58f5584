// Preallocated scratch memory, handed to Thrust as its allocator.
#pragma once

#include "sim/device/array.hpp"
#include "sim/errors.hpp"

namespace tumble {

class Workspace {
public:
    using value_type = char; // NOLINT(readability-identifier-naming): Thrust's name.

    /// Room for a second copy of the keys and of the values, and `extra` bytes.
    Workspace(Device& device, uint32_t pairs, size_t extra)
        : memory_(device, 2 * aligned(pairs * sizeof(uint32_t)) + aligned(extra)) {}

    char* allocate(std::ptrdiff_t bytes) {
        const size_t size = aligned(static_cast<size_t>(bytes));
        if (size > memory_.size() - used_) {
            throw RunError("the sort asked for more scratch memory than its workspace holds");
        }
        used_ += size;
        return memory_.data() + (used_ - size);
    }

    /// Memory comes back all at once, in `reset`.
    void deallocate(char* /*data*/, size_t /*bytes*/) {}
    void reset() { used_ = 0; }

    uint32_t* take_words(uint32_t count) {
        return reinterpret_cast<uint32_t*>(allocate(std::ptrdiff_t{4} * count));
    }

private:
    static size_t aligned(size_t bytes) { return (bytes + 255) / 256 * 256; }

    Array<char> memory_;
    size_t used_ = 0;
};

} // namespace tumble
