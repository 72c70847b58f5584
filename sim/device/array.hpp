// The one owner of a block of device memory.
#pragma once

#include "sim/device/device.hpp"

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

    [[nodiscard]] std::vector<T> download() const {
        std::vector<T> values(size_);
        device().download(values.data(), data(), bytes());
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
