// Draws queued spheres: first to find each pixel's nearest depth, then again to name its owner.
#include "view.glsl"
#include "queue.glsl"

layout(local_size_x = 256) in;
layout(r32ui, binding = 0) uniform uimage2D depths;
layout(r32ui, binding = 1) uniform uimage2D owners;
// One program serves both passes, so both compute the same bits for a depth.
layout(location = 0) uniform uint naming;

void main() {
    uint group = group_number();
    uint tier = 0u;
    for (; tier < tiers && group >= groups[tier]; ++tier) group -= groups[tier];
    if (tier == tiers) return;

    uint bits = side_bits(tier);
    uint threads = 1u << 2u * bits;
    uint entry = first[tier] + (threads >= group_size
                                    ? group >> (2u * bits - 8u)
                                    : (group << (8u - 2u * bits)) + (gl_LocalInvocationIndex >> 2u * bits));
    if (entry >= last[tier]) return;
    uint lane = (group * group_size + gl_LocalInvocationIndex) & (threads - 1u);
    int side = 1 << bits;

    uint slot = queue[tier * count + entry];
    vec4 sphere = sphere_in_eye(spheres[indices[slot]]);
    ivec4 bounds = pixel_bounds(sphere);
    for (int y = bounds.y + int(lane >> bits); y <= bounds.w; y += side) {
        for (int x = bounds.x + (int(lane) & (side - 1)); x <= bounds.z; x += side) {
            ivec2 pixel = ivec2(x, y);
            float z = sphere_depth(sphere, pixel_to_plane(vec2(pixel) + 0.5));
            if (z <= 0.0) continue;
            uint depth = floatBitsToUint(z);
            uint nearest = imageLoad(depths, pixel).r;
            if (naming != 0u) {
                // The lowest slot wins a tie, so the picture does not depend on timing.
                if (depth == nearest) imageAtomicMin(owners, pixel, slot);
            } else if (depth < nearest) {
                imageAtomicMin(depths, pixel, depth);
            }
        }
    }
}
