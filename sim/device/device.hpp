// A back end as the rest of the program sees it: memory, one in-order queue of work, and a clock.
#pragma once

#include "sim/names.hpp"
#include "sim/portable.hpp"

#include <array>
#include <memory>
#include <optional>
#include <string>

namespace tumble {

enum class Backend { cuda, cpu };
constexpr auto names_of(Backend /*tag*/) {
    return std::to_array<std::string_view>({"cuda", "cpu"});
}

enum class Memory {
    device,      ///< Fast for kernels; the host reaches it by copies.
    host_visible ///< Both sides read and write it. Slow for kernels: for flags and staging.
};

/// A moment in a device's queue.
class Timestamp {
public:
    virtual ~Timestamp() = default;
    virtual void record() = 0;
    [[nodiscard]] virtual bool reached() const = 0;
    virtual void wait() const = 0;
    /// Both moments must have been reached.
    [[nodiscard]] virtual double microseconds_since(const Timestamp& earlier) const = 0;
};

/// Running totals that show what a stretch of work cost besides computing.
struct DeviceUsage {
    uint64_t allocations = 0;
    uint64_t bytes_in_use = 0;
    uint64_t host_bytes_copied = 0;
};

/// One thread at a time may use a device. It must outlive everything allocated on it.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    [[nodiscard]] virtual Backend backend() const = 0;
    [[nodiscard]] virtual std::string name() const = 0;
    /// CPU threads, or a card's multiprocessors.
    [[nodiscard]] virtual int processors() const = 0;
    /// Bytes that could still be allocated, where the system tells.
    [[nodiscard]] virtual std::optional<uint64_t> free_bytes() const = 0;
    [[nodiscard]] const DeviceUsage& usage() const { return usage_; }

    void* allocate(size_t bytes, Memory memory);
    void release(void* data, size_t bytes, Memory memory) noexcept;
    /// Host copies return when the data has arrived.
    void upload(void* to, const void* from_host, size_t bytes);
    void download(void* to_host, const void* from, size_t bytes);

    // These only queue work.
    virtual void copy(void* to, const void* from, size_t bytes) = 0;
    virtual void zero(void* data, size_t bytes) = 0;
    [[nodiscard]] virtual size_t scan_scratch_bytes(uint32_t count) const = 0;
    virtual void exclusive_scan(const uint32_t* from, uint32_t* to, uint32_t count, void* scratch,
                                size_t scratch_bytes) = 0;

    virtual void synchronize() = 0;
    [[nodiscard]] virtual std::unique_ptr<Timestamp> make_timestamp() = 0;

private:
    virtual void* take_memory(size_t bytes, Memory memory) = 0;
    virtual void return_memory(void* data, Memory memory) noexcept = 0;

    DeviceUsage usage_;
};

} // namespace tumble
