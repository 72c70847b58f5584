// What both stages of a wall's program are told.

layout(location = 0) uniform uint phase;
const uint shadow_phase = 0u;
const uint owner_phase = 2u; // Phase 1 draws depths.
const uint tint_phase = 3u;
const uint edge_phase = 4u;
