// Sizes the next dispatch of splat.comp from the queue, so that the host never reads it.
#include "view.glsl"

#include "queue.glsl"

layout(local_size_x = 1) in;
layout(location = 0) uniform uint from_start; // Else only what was queued since the last plan.

void main() {
    uint total = 0u;
    for (uint tier = 0u; tier < tiers; ++tier) {
        // Tier 0 is drawn as it is culled, and queued only to be named.
        first[tier] = from_start != 0u ? 0u : tier == 0u ? queued[tier] : last[tier];
        last[tier] = queued[tier];
        uint entries = queued[tier] - first[tier];
        uint threads = 1u << 2u * side_bits(tier);
        groups[tier] = threads >= group_size
                           ? entries * (threads / group_size)
                           : (entries + group_size / threads - 1u) / (group_size / threads);
        total += groups[tier];
    }
    uint rows = total / 32768u + 1u;
    dispatch = uvec4((total + rows - 1u) / rows, rows, 1, 0);
}
