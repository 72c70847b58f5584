// The slots that survived culling, in three tiers by their size on screen.

const uint tiers = 3u;
const int tile_size = 8; // px

layout(std430, binding = 5) buffer Queue { uint queue[]; }; // Tier t starts at t * count.
layout(std430, binding = 6) buffer Plan {
    uvec4 dispatch; // Read by glDispatchComputeIndirect.
    uint queued[4];
    uint first[4]; // The next dispatch draws the entries from first[t] up to last[t].
    uint last[4];
    uint groups[4];
};

// A sphere of this tier is shared by a square of 2^n × 2^n threads.
uint side_bits(uint tier) { return tier == 0u ? 1u : 3u * tier; }
