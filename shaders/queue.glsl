// The slots that survived culling, in four tiers by their size on screen.

const uint tiers = 4u;
const int tile_size = 8; // px

layout(std430, binding = 5) buffer Queue { uint queue[]; };
layout(std430, binding = 6) buffer Plan {
    uvec4 dispatch; // Read by glDispatchComputeIndirect.
    uint queued[4];
    uint first[4]; // The next dispatch draws the entries from first[t] up to last[t].
    uint last[4];
    uint groups[4];
};

// Set in an entry whose sphere was, for a time, the nearest at some pixel.
const uint contender = 1u << 31;

// A slot is in one tier only, so two tiers can grow from the two ends of `count` words.
uint queue_index(uint tier, uint entry, uint count) {
    return (tier >> 1) * count + ((tier & 1u) == 0u ? entry : count - 1u - entry);
}

// A sphere of this tier is shared by a square of 2^n × 2^n threads: 1, 4, 64 or 4,096.
uint side_bits(uint tier) { return tier * (tier + 1u) >> 1; }
