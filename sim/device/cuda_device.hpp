// The CUDA back end: work is queued on one stream of one card.
#pragma once

#include "sim/device/cuda_handles.hpp"
#include "sim/device/device.hpp"
#include "sim/device/overlap.hpp"

#include <nvtx3/nvToolsExt.h>

#include <functional>
#include <map>

namespace tumble {

#ifdef __CUDACC__
/// Caps registers so that a multiprocessor holds 1,536 threads, or on Turing all of its 1,024.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
constexpr int blocks_per_multiprocessor = 2;
#else
constexpr int blocks_per_multiprocessor = 3;
#endif

/// A body with other needs states its own `threads` for a block, and the `blocks` that a
/// multiprocessor must hold.
template <class Body> struct LaunchShape {
    static constexpr uint32_t threads = block_size;
    static constexpr uint32_t blocks = blocks_per_multiprocessor;
};
template <class Body>
    requires requires { Body::threads; }
struct LaunchShape<Body> {
    static constexpr uint32_t threads = Body::threads;
    static constexpr uint32_t blocks =
        std::min(Body::blocks, (block_size * blocks_per_multiprocessor) / threads);
};

template <class Body>
__global__ void __launch_bounds__(LaunchShape<Body>::threads, LaunchShape<Body>::blocks)
    for_each_kernel(uint32_t count, const __grid_constant__ Body body) {
    // A body that overlaps may read only what was finished before the kernel ahead began, until it
    // awaits that one itself, as one of its threads must.
    if constexpr (requires { body.overlaps_kernel_ahead(); }) {
        if (!body.overlaps_kernel_ahead()) {
            await_kernel_ahead();
        }
        admit_next_kernel();
    } else {
        await_kernel_ahead();
    }
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        body(i);
    }
}
#endif

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int card);
    ~CudaDevice() override;

    [[nodiscard]] Backend backend() const override { return Backend::cuda; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] std::optional<uint64_t> free_bytes() const override;
    [[nodiscard]] int processors() const override { return multiprocessors_; }

    /// Also makes the card current, which CUDA tracks for each host thread.
    [[nodiscard]] cudaStream_t stream() const;

    void copy(void* to, const void* from, size_t bytes) override;
    void zero(void* data, size_t bytes) override;
    [[nodiscard]] size_t scan_scratch_bytes(uint32_t count) const override;
    void exclusive_scan(const uint32_t* from, uint32_t* to, uint32_t count, void* scratch,
                        size_t scratch_bytes) override;
    void synchronize() override;
    [[nodiscard]] std::unique_ptr<Timestamp> make_timestamp() override;

#ifdef __CUDACC__
    /// Queues `body(i)` for each i below `count`. The label names it in errors and in profilers.
    template <class Body> void for_each(const char* label, uint32_t count, const Body& body) {
        if (count == 0) {
            return;
        }
        // A short loop needs small blocks to reach every multiprocessor.
        constexpr uint32_t most = LaunchShape<Body>::threads;
        const uint32_t threads = std::min(most, count < 128 * block_size    ? block_size / 4
                                                : count < 2048 * block_size ? block_size
                                                                            : most);
        launch(label, for_each_kernel<Body>, (count + threads - 1) / threads, threads, count, body);
    }

    /// The kernel must call `await_kernel_ahead`.
    template <class... Arguments>
    void launch(const char* label, void (*kernel)(Arguments...), uint32_t blocks, uint32_t threads,
                const Arguments&... arguments) {
        cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
        early.val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config{blocks,   threads, 0,
                                        stream(), &early,  can_overlap_ ? 1U : 0U};
        nvtxRangePushA(label);
        const cudaError_t result = cudaLaunchKernelEx(&config, kernel, arguments...);
        nvtxRangePop();
        check_cuda(result, label);
    }
#endif

    /// Captures work as a graph the first time that its key is seen, and replays it after that.
    class Recordings {
    public:
        explicit Recordings(CudaDevice& device) : device_(&device) {}

        /// `work` may only queue, and must queue the same launches and pointers for the same key.
        template <class Work> void play(uint32_t key, const Work& work) {
            if (!graphs_.contains(key)) {
                record(key, work);
            }
            check_cuda(cudaGraphLaunch(graphs_.at(key).get(), device_->stream()),
                       "cudaGraphLaunch");
        }
        void forget() { graphs_.clear(); }

    private:
        void record(uint32_t key, const std::function<void()>& work);

        CudaDevice* device_;
        std::map<uint32_t, CudaOwner<cudaGraphExec_t, cudaGraphExecDestroy>> graphs_;
    };

private:
    void* take_memory(size_t bytes, Memory memory) override;
    void return_memory(void* data, Memory memory) noexcept override;
    void make_current() const;

    int card_;
    int multiprocessors_ = 0;
    bool can_overlap_ = false;     ///< Whether the code for this card has what overlap.hpp needs.
    cudaMemPool_t pool_ = nullptr; ///< The card's own, if it has one.
    std::string name_;
    CudaOwner<cudaStream_t, cudaStreamDestroy> stream_;
};

} // namespace tumble
