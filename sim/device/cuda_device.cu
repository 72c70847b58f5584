#include "sim/device/cuda_device.hpp"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>

namespace tumble {
namespace {

class EventTimestamp final : public Timestamp {
public:
    explicit EventTimestamp(cudaStream_t stream) : stream_(stream) {
        cudaEvent_t event = nullptr;
        check_cuda(cudaEventCreate(&event), "cudaEventCreate");
        event_.reset(event);
    }

    void record() override {
        check_cuda(cudaEventRecord(event_.get(), stream_), "cudaEventRecord");
    }

    [[nodiscard]] bool reached() const override {
        const cudaError_t status = cudaEventQuery(event_.get());
        if (status == cudaErrorNotReady) {
            return false;
        }
        check_cuda(status, "cudaEventQuery");
        return true;
    }

    void wait() const override {
        check_cuda(cudaEventSynchronize(event_.get()), "cudaEventSynchronize");
    }

    [[nodiscard]] double microseconds_since(const Timestamp& earlier) const override {
        cudaEvent_t start = dynamic_cast<const EventTimestamp&>(earlier).event_.get();
        float milliseconds = 0;
        check_cuda(cudaEventElapsedTime(&milliseconds, start, event_.get()),
                   "cudaEventElapsedTime");
        return 1e3 * milliseconds;
    }

private:
    cudaStream_t stream_;
    CudaOwner<cudaEvent_t, cudaEventDestroy> event_;
};

constexpr uint32_t scan_threads = 1024;
constexpr uint32_t longest_short_scan = 48 * scan_threads;

/// Each block adds up all that is before it. On a short table that is quicker than CUB's two
/// kernels.
__global__ void __launch_bounds__(scan_threads)
    short_scan(const uint32_t* from, uint32_t* to, uint32_t count) {
    using Scan = cub::BlockScan<uint2, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage;
    await_kernel_ahead();
    const uint32_t own = blockIdx.x * scan_threads + threadIdx.x;
    uint2 sums{own < count ? from[own] : 0, 0};
#pragma unroll 12
    for (uint32_t i = threadIdx.x; i < blockIdx.x * (scan_threads / 4); i += scan_threads) {
        const uint4 words = reinterpret_cast<const uint4*>(from)[i];
        sums.y += words.x + words.y + words.z + words.w;
    }
    uint2 totals{};
    Scan(storage).ExclusiveScan(
        sums, sums, uint2{}, [](uint2 a, uint2 b) { return uint2{a.x + b.x, a.y + b.y}; }, totals);
    if (own < count) {
        to[own] = totals.y + sums.x;
    }
}

} // namespace

CudaDevice::CudaDevice(int card) : card_(card) {
    make_current();
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, card), "cudaGetDeviceProperties");
    name_ = properties.name;
    multiprocessors_ = properties.multiProcessorCount;
    cudaStream_t stream = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
    stream_.reset(stream);
    // A build for another card has no code for this one; better to learn that now.
    cudaFuncAttributes attributes{};
    check_cuda(cudaFuncGetAttributes(&attributes, cub::detail::EmptyKernel<void>),
               "loading this build's kernels");
    // A pool serves small arrays without a call to the system. What is unused goes back at each
    // wait.
    if (properties.memoryPoolsSupported != 0) {
        check_cuda(cudaDeviceGetMemPool(&pool_, card), "cudaDeviceGetMemPool");
    }
    can_overlap_ = attributes.ptxVersion >= 90;
}

// The wait also makes the pool give back what this device freed.
CudaDevice::~CudaDevice() { cudaStreamSynchronize(stream_.get()); }

void CudaDevice::make_current() const { check_cuda(cudaSetDevice(card_), "cudaSetDevice"); }

cudaStream_t CudaDevice::stream() const {
    make_current();
    return stream_.get();
}

std::optional<uint64_t> CudaDevice::free_bytes() const {
    make_current();
    size_t free = 0;
    size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    uint64_t reserved = 0;
    uint64_t used = 0;
    if (pool_ != nullptr) {
        check_cuda(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved),
                   "cudaMemPoolGetAttribute");
        check_cuda(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used),
                   "cudaMemPoolGetAttribute");
    }
    return free + reserved - used;
}

void CudaDevice::copy(void* to, const void* from, size_t bytes) {
    if (bytes > 0) {
        check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()),
                   "cudaMemcpyAsync");
    }
}

void CudaDevice::zero(void* data, size_t bytes) {
    if (bytes > 0) {
        check_cuda(cudaMemsetAsync(data, 0, bytes, stream()), "cudaMemsetAsync");
    }
}

size_t CudaDevice::scan_scratch_bytes(uint32_t count) const {
    size_t bytes = 0;
    const uint32_t* const from = nullptr;
    uint32_t* const to = nullptr;
    check_cuda(cub::DeviceScan::ExclusiveSum(nullptr, bytes, from, to, count, stream()),
               "sizing cub::DeviceScan");
    return bytes;
}

void CudaDevice::exclusive_scan(const uint32_t* from, uint32_t* to, uint32_t count, void* scratch,
                                size_t scratch_bytes) {
    if (count <= longest_short_scan) {
        launch("scan", short_scan, count / scan_threads + 1, scan_threads, from, to, count);
        return;
    }
    check_cuda(cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, from, to, count, stream()),
               "cub::DeviceScan");
}

void CudaDevice::synchronize() {
    check_cuda(cudaStreamSynchronize(stream()), "cudaStreamSynchronize");
}

std::unique_ptr<Timestamp> CudaDevice::make_timestamp() {
    return std::make_unique<EventTimestamp>(stream());
}

void* CudaDevice::take_memory(size_t bytes, Memory memory) {
    make_current();
    void* data = nullptr;
    if (memory == Memory::device && pool_ != nullptr) {
        check_cuda(cudaMallocAsync(&data, bytes, stream_.get()), "cudaMallocAsync");
    } else if (memory == Memory::device) {
        check_cuda(cudaMalloc(&data, bytes), "cudaMalloc");
    } else {
        // With unified addressing, kernels use the host's pointer as it is.
        check_cuda(cudaHostAlloc(&data, bytes, cudaHostAllocMapped), "cudaHostAlloc");
    }
    return data;
}

void CudaDevice::return_memory(void* data, Memory memory) noexcept {
    if (memory == Memory::device && pool_ != nullptr) {
        cudaFreeAsync(data, stream_.get());
        return;
    }
    cudaStreamSynchronize(stream_.get());
    if (memory == Memory::device) {
        cudaFree(data);
    } else {
        cudaFreeHost(data);
    }
}

void CudaDevice::Recordings::record(uint32_t key, const std::function<void()>& work) {
    cudaStream_t stream = device_->stream();
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
               "cudaStreamBeginCapture");
    cudaGraph_t captured = nullptr;
    try {
        work();
    } catch (...) {
        cudaStreamEndCapture(stream, &captured);
        const CudaOwner<cudaGraph_t, cudaGraphDestroy> discarded(captured);
        throw;
    }
    check_cuda(cudaStreamEndCapture(stream, &captured), "cudaStreamEndCapture");
    const CudaOwner<cudaGraph_t, cudaGraphDestroy> graph(captured);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph.get()), "cudaGraphInstantiate");
    graphs_[key].reset(executable);
}

} // namespace tumble
