#include "sim/device/cpu_device.hpp"

#include <tbb/info.h>
#include <thrust/scan.h>
#include <thrust/system/cpp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

#include <chrono>
#include <cstring>
#include <format>
#include <fstream>
#include <new>

#if __has_include(<unistd.h>)
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace tumble {
namespace {

constexpr std::align_val_t cache_line{64};

class ClockTimestamp final : public Timestamp {
public:
    void record() override { time_ = std::chrono::steady_clock::now(); }
    [[nodiscard]] bool reached() const override { return true; }
    void wait() const override {}
    [[nodiscard]] double microseconds_since(const Timestamp& earlier) const override {
        const auto start = dynamic_cast<const ClockTimestamp&>(earlier).time_;
        return std::chrono::duration<double, std::micro>(time_ - start).count();
    }

private:
    std::chrono::steady_clock::time_point time_;
};

int usable_threads(int wanted) {
    const int cores = tbb::info::default_concurrency();
    return wanted == 0 ? cores : std::min(wanted, cores);
}

/// One core cannot use all of the memory's speed, least of all on pages that are new.
template <class Work> void in_stretches(CpuDevice& device, size_t bytes, const Work& work) {
    constexpr size_t stretch = size_t{1} << 20U;
    if (bytes > stretch) {
        device.execute([&] {
            tbb::parallel_for(size_t{0}, bytes, stretch,
                              [&](size_t first) { work(first, std::min(stretch, bytes - first)); });
        });
    } else if (bytes > 0) {
        work(0, bytes);
    }
}

} // namespace

CpuDevice::CpuDevice(int threads) : arena_(usable_threads(threads)) {}

std::string CpuDevice::name() const {
    return std::format("CPU, {} thread{}", processors(), processors() == 1 ? "" : "s");
}

std::optional<uint64_t> host_bytes() {
#ifdef _SC_PHYS_PAGES
    // Free pages would leave out the file cache, which the system gives up on demand.
    auto total = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_DATA, &limit) == 0) {
        total = std::min<uint64_t>(total, limit.rlim_cur);
    }
    // A container's; the file says "max" if there is none.
    if (uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
        total = std::min(total, limit);
    }
    return total;
#else
    return std::nullopt;
#endif
}

std::optional<uint64_t> CpuDevice::free_bytes() const {
    const std::optional<uint64_t> total = host_bytes();
    return total ? std::optional(*total - std::min(*total, usage().bytes_in_use)) : total;
}

void CpuDevice::copy(void* to, const void* from, size_t bytes) {
    in_stretches(*this, bytes, [&](size_t first, size_t size) {
        std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, size);
    });
}

void CpuDevice::zero(void* data, size_t bytes) {
    in_stretches(*this, bytes, [&](size_t first, size_t size) {
        std::memset(static_cast<char*>(data) + first, 0, size);
    });
}

void CpuDevice::exclusive_scan(const uint32_t* from, uint32_t* to, uint32_t count,
                               void* /*scratch*/, size_t /*scratch_bytes*/) {
    // The parallel scan reads everything twice, which only pays on a long table.
    constexpr uint32_t parallel_from = 1U << 18U;
    if (count < parallel_from) {
        thrust::exclusive_scan(thrust::cpp::par, from, from + count, to);
    } else {
        execute([&] { thrust::exclusive_scan(thrust::tbb::par, from, from + count, to); });
    }
}

std::unique_ptr<Timestamp> CpuDevice::make_timestamp() {
    return std::make_unique<ClockTimestamp>();
}

void* CpuDevice::take_memory(size_t bytes, Memory /*memory*/) {
    return ::operator new(bytes, cache_line);
}

void CpuDevice::return_memory(void* data, Memory /*memory*/) noexcept {
    ::operator delete(data, cache_line);
}

} // namespace tumble
