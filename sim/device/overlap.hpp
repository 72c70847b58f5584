// Lets a CUDA kernel start before the one ahead of it in the stream has ended, which hides the gap
// between them. Cards before Hopper, and the CPU, run one after the other.
#pragma once

#include "sim/portable.hpp"

namespace tumble {

/// Returns once the kernel ahead has ended and its writes can be read.
TUMBLE_PORTABLE void await_kernel_ahead() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Lets the next kernel take up the room that this one leaves. It is implied by ending.
TUMBLE_PORTABLE void admit_next_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

} // namespace tumble
