// The one owner of a block of device memory.
#pragma once

#include "sim/device/device.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace tumble {

template <class T> class Array {
public:
    /// The elements start as zero bytes.
    Array(Device& device, size_t size, Memory memory = Memory::device)
        : size_(size), data_(nullptr, {&device, std::max<size_t>(size, 1) * sizeof(T), memory}) {
        const size_t bytes = data_.get_deleter().bytes;
        data_.reset(static_cast<T*>(device.allocate(bytes, memory)));
        device.zero(data(), bytes);
        if (memory == Memory::host_visible) {
            device.synchronize();
        }
    }

    Array(Device& device, const std::vector<T>& values) : Array(device, values.size()) {
        device.upload(data(), values.data(), bytes());
    }

    [[nodiscard]] T* data() const { return data_.get(); }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] size_t bytes() const { return size_ * sizeof(T); }

    /// Queues a copy of all of `other`, which must not be longer.
    void copy_from(const Array& other) { device().copy(data(), other.data(), other.bytes()); }

    void zero() { device().zero(data(), bytes()); }

    /// Makes room for `count` elements, and keeps the first `kept`. Growing again takes an eighth
    /// more.
    void reserve(size_t count, size_t kept = 0) {
        if (count <= size_) {
            return;
        }
        Device& owner = device();
        const size_t room = size_ == 0 ? count : std::max(count, size_ + size_ / 8);
        if (kept == 0) {
            *this = Array(owner, 0); // First, so that both need not fit at once.
        }
        Array larger(owner, room);
        owner.copy(larger.data(), data(), kept * sizeof(T));
        *this = std::move(larger);
    }

    /// Makes its first `count` elements the other's.
    void assign(const Array& other, size_t count) {
        reserve(count);
        device().copy(data(), other.data(), count * sizeof(T));
    }

    /// Keeps the elements before `first`, and grows to hold these after them.
    void write(size_t first, const std::vector<T>& values) {
        if (!values.empty()) {
            reserve(first + values.size(), first);
            device().upload(data() + first, values.data(), values.size() * sizeof(T));
        }
    }

    /// The same for `make(0)` to `make(count - 1)`. They go in pieces, since touching new memory on
    /// the host costs more than the copy does.
    template <class Make> void generate(size_t first, size_t count, const Make& make) {
        constexpr size_t longest = (size_t{1} << 20U) / sizeof(T);
        reserve(first + count, first);
        std::vector<T> piece;
        for (size_t done = 0; done < count; done += longest) {
            piece.resize(std::min(longest, count - done));
            for (size_t i = 0; i < piece.size(); ++i) {
                piece[i] = make(done + i);
            }
            write(first + done, piece);
        }
    }

    [[nodiscard]] std::vector<T> download() const { return download(size_); }
    [[nodiscard]] std::vector<T> download(size_t count) const {
        std::vector<T> values(count);
        if (count > 0) {
            device().download(values.data(), data(), count * sizeof(T));
        }
        return values;
    }

private:
    struct Release {
        Device* device;
        size_t bytes;
        Memory memory;
        void operator()(T* data) const noexcept { device->release(data, bytes, memory); }
    };

    [[nodiscard]] Device& device() const { return *data_.get_deleter().device; }

    size_t size_;
    std::unique_ptr<T, Release> data_;
};

/// A word that kernels set and the host can look at without waiting for them.
class Flag {
public:
    explicit Flag(Device& device) : word_(device, 1, Memory::host_visible) {}

    [[nodiscard]] volatile uint32_t* data() const { return word_.data(); }
    [[nodiscard]] bool raised() const { return *data() != 0; }
    /// No queued kernel may be about to set it.
    void lower() const { *data() = 0; }

private:
    Array<uint32_t> word_;
};

} // namespace tumble
