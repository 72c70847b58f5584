#include "sim/device/device.hpp"

namespace tumble {

void* Device::allocate(size_t bytes, Memory memory) {
    void* data = take_memory(bytes, memory);
    ++usage_.allocations;
    usage_.bytes_in_use += bytes;
    return data;
}

void Device::release(void* data, size_t bytes, Memory memory) noexcept {
    return_memory(data, memory);
    usage_.bytes_in_use -= bytes;
}

void Device::upload(void* to, const void* from_host, size_t bytes) {
    copy(to, from_host, bytes);
    synchronize();
    usage_.host_bytes_copied += bytes;
}

void Device::download(void* to_host, const void* from, size_t bytes) {
    copy(to_host, from, bytes);
    synchronize();
    usage_.host_bytes_copied += bytes;
}

} // namespace tumble
