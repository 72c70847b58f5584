// Finds each pixel's nearest depth, and then names the slot that it belongs to.
// All phases are one program with one pixel loop, so that all compute the same bits for a depth.
#include "view.glsl"

#include "queue.glsl"

layout(local_size_x = 256) in;
layout(binding = 0) uniform usampler2D old_tiles;
layout(binding = 1) uniform usampler2D new_tiles;
layout(r32ui, binding = 0) uniform uimage2D depths;
layout(r32ui, binding = 1) uniform uimage2D owners;

layout(location = 0) uniform uint phase;
const uint first_round = 0u;  // Over all slots: those that the last picture's depth does not hide.
const uint second_round = 1u; // Over all slots: those that the first round was wrong about.
const uint naming = 3u;       // Over the queue; so is phase 2, which draws what a round has queued.

// Widths in pixels. The narrowest are drawn at once, by the thread that culls them.
const int narrow = 8;
const int medium = 24;
const int wide = 128;

// No part of the sphere is nearer. The margin absorbs rounding, so culling never changes a pixel.
float front_of(vec4 sphere) { return max((sphere.z - 1.01 * sphere.w) * 0.99999, 0.0); }

bool shows(usampler2D tiles, ivec4 bounds, float depth) {
    uint front = floatBitsToUint(max(depth, 0.0));
    ivec4 range = ivec4(uvec4(bounds) / uint(tile_size));
    vec2 texel = 1.0 / vec2(textureSize(tiles, 0));
    for (int y = range.y; y <= range.w; y += 2) {
        for (int x = range.x; x <= range.z; x += 2) {
            // Gathers the tiles at (0, 1), (1, 1), (1, 0) and (0, 0).
            uvec4 far = textureGather(tiles, vec2(x + 1, y + 1) * texel);
            uvec2 rows = x < range.z ? max(far.wx, far.zy) : far.wx;
            if (front <= (y < range.w ? max(rows.x, rows.y) : rows.x))
                return true;
        }
    }
    return false;
}

bool is_for_this_round(vec4 sphere, ivec4 bounds, int width) {
    if (width > wide)
        return phase == first_round;
    float front = front_of(sphere);
    if (phase == second_round && !shows(new_tiles, bounds, front))
        return false;
    // The prediction allows for the spheres and the camera having moved since.
    return shows(old_tiles, bounds, front - max(sphere.w, 0.012 * sphere.z)) ==
           (phase == first_round);
}

void enqueue(uint slot, int width) {
    // A constant address lets the driver merge a warp's additions into one.
    if (width <= narrow) {
        queue[queue_index(0u, atomicAdd(queued[0], 1u), count)] = slot;
    } else if (width <= medium) {
        queue[queue_index(1u, atomicAdd(queued[1], 1u), count)] = slot;
    } else if (width <= wide) {
        queue[queue_index(2u, atomicAdd(queued[2], 1u), count)] = slot;
    } else {
        queue[queue_index(3u, atomicAdd(queued[3], 1u), count)] = slot;
    }
}

// This thread's share of a queued sphere.
bool find_entry(out uint index, out uint bits, out uint lane) {
    uint group = group_number();
    uint tier = 0u;
    for (; tier < tiers - 1u && group >= groups[tier]; ++tier)
        group -= groups[tier];
    bits = side_bits(tier);
    uint thread = group * group_size + gl_LocalInvocationIndex; // May wrap in the last tier.
    uint entry = first[tier] + (tier < 3u ? thread >> 2u * bits : group >> 4);
    index = queue_index(tier, entry, count);
    lane = thread & ((1u << 2u * bits) - 1u);
    return entry < last[tier];
}

// Returns whether the sphere was the nearest so far anywhere.
bool cover_pixels(uint slot, vec4 sphere, ivec4 bounds, uint bits, uint lane) {
    int stride = 2 << bits;
    ivec2 start = bounds.xy + 2 * ivec2(lane & ((1u << bits) - 1u), lane >> bits);
    uint front = floatBitsToUint(front_of(sphere));
    bool contends = false;
    for (int y = start.y; y <= bounds.w; y += stride) {
        for (int x = start.x; x <= bounds.z; x += stride) {
            // Four loads at once wait no longer than one.
            uvec4 nearest;
            for (int k = 0; k < 4; ++k)
                nearest[k] = imageLoad(depths, ivec2(x + (k & 1), y + (k >> 1))).r;
            if (all(lessThan(nearest, uvec4(front))))
                continue;
            for (int k = 0; k < 4; ++k) {
                ivec2 pixel = ivec2(x + (k & 1), y + (k >> 1));
                float z = sphere_depth(sphere, pixel_to_plane(vec2(pixel) + 0.5));
                uint depth = floatBitsToUint(z);
                if (z <= 0.0 || depth > nearest[k])
                    continue;
                contends = true;
                if (phase == naming) {
                    // The lowest slot wins a tie, so the picture does not depend on timing.
                    imageAtomicMin(owners, pixel, slot);
                } else {
                    imageAtomicMin(depths, pixel, depth);
                }
            }
        }
    }
    return contends;
}

void main() {
    bool culling = phase <= second_round;
    uint slot = group_number() * group_size + gl_LocalInvocationIndex;
    uint index = 0u;
    uint bits = 0u;
    uint lane = 0u;
    if (culling) {
        if (slot >= count)
            return;
        // Slots run upwards, and the nearest spheres should come first.
        if (to_eye[2].z < 0.0)
            slot = count - 1u - slot;
    } else {
        if (!find_entry(index, bits, lane))
            return;
        slot = queue[index];
        if (phase == naming && slot < contender)
            return;
        slot &= ~contender;
    }
    uint particle = indices[slot];
    vec4 world = sphere_of(particle);
    vec4 sphere = sphere_in_eye(world);
    ivec4 bounds = pixel_bounds(sphere);
    ivec2 span = bounds.zw - bounds.xy + 1;
    int width = max(span.x, span.y);
    if (culling) {
        if (min(span.x, span.y) <= 0 || !is_for_this_round(sphere, bounds, width))
            return;
        if (is_hidden(particle, world.xyz))
            return;
        if (width > narrow) {
            enqueue(slot, width);
            return;
        }
    }
    bool contends = cover_pixels(slot, sphere, bounds, bits, lane);
#ifndef ORTHOGRAPHIC
    if (contends && culling) {
        enqueue(slot | contender, narrow);
    } else if (contends && phase != naming) {
        queue[index] = slot | contender;
    }
#endif
}
