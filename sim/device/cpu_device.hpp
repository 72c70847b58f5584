// The CPU back end: work runs at once, on a TBB arena.
#pragma once

#include "sim/device/device.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace tumble {

/// The most memory that this process may use.
std::optional<uint64_t> host_bytes();

class CpuDevice final : public Device {
public:
    /// Zero threads means one for each core.
    explicit CpuDevice(int threads);

    [[nodiscard]] Backend backend() const override { return Backend::cpu; }
    [[nodiscard]] std::string name() const override;
    [[nodiscard]] std::optional<uint64_t> free_bytes() const override;
    [[nodiscard]] int processors() const override { return arena_.max_concurrency(); }

    void copy(void* to, const void* from, size_t bytes) override;
    void zero(void* data, size_t bytes) override;
    [[nodiscard]] size_t scan_scratch_bytes(uint32_t /*count*/) const override { return 0; }
    void exclusive_scan(const uint32_t* from, uint32_t* to, uint32_t count, void* scratch,
                        size_t scratch_bytes) override;
    void synchronize() override {}
    [[nodiscard]] std::unique_ptr<Timestamp> make_timestamp() override;

    /// Runs TBB or Thrust algorithms with this device's number of threads.
    template <class Work> void execute(const Work& work) { arena_.execute(work); }

    /// Calls `body(i)` for each i below `count`, in parallel; or `body.run(first, end)`, if it has
    /// that.
    template <class Body> void for_each(const char* /*label*/, uint32_t count, const Body& body) {
        constexpr uint32_t grain = 512;
        execute([&] {
            tbb::parallel_for(tbb::blocked_range<uint32_t>(0, count, grain),
                              [&](const tbb::blocked_range<uint32_t>& range) {
                                  // A local copy cannot alias what the body writes.
                                  const Body local = body;
                                  if constexpr (requires { local.run(0, 0); }) {
                                      local.run(range.begin(), range.end());
                                  } else {
                                      for (uint32_t i = range.begin(); i != range.end(); ++i) {
                                          local(i);
                                      }
                                  }
                              });
        });
    }

    /// The counterpart of CUDA's graph cache. With no launch cost to save, it just runs the work.
    class Recordings {
    public:
        explicit Recordings(CpuDevice& /*device*/) {}
        template <class Work> void play(uint32_t /*key*/, const Work& work) { work(); }
        void forget() {}
    };

private:
    void* take_memory(size_t bytes, Memory memory) override;
    void return_memory(void* data, Memory memory) noexcept override;

    tbb::task_arena arena_;
};

} // namespace tumble
