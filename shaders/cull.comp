// Queues the spheres that may be visible. The first round takes those that the last picture's depth
// did not hide; the second takes those that the first round's depth shows it was wrong about.
#include "view.glsl"
#include "queue.glsl"

layout(local_size_x = 256) in;
layout(binding = 0) uniform usampler2D old_tiles;
layout(binding = 1) uniform usampler2D new_tiles;
layout(location = 0) uniform uint second_round;

bool shows(usampler2D tiles, ivec4 bounds, float depth) {
    uint front = floatBitsToUint(max(depth, 0.0));
    for (int y = bounds.y / tile_size; y <= bounds.w / tile_size; ++y) {
        for (int x = bounds.x / tile_size; x <= bounds.z / tile_size; ++x) {
            if (front <= texelFetch(tiles, ivec2(x, y), 0).r) return true;
        }
    }
    return false;
}

void main() {
    uint slot = group_number() * group_size + gl_LocalInvocationIndex;
    if (slot >= count) return;
    uint particle = indices[slot];
    vec4 world = spheres[particle];
    vec4 sphere = sphere_in_eye(world);
    ivec4 bounds = pixel_bounds(sphere);
    ivec2 span = bounds.zw - bounds.xy + 1;
    if (min(span.x, span.y) <= 0 || is_hidden(particle, world.xyz)) return;

    int width = max(span.x, span.y);
    bool huge = width > 128;
    // The margin absorbs rounding, so culling never changes the picture.
    float front = (sphere.z - 1.01 * sphere.w) * 0.99999;
    bool predicted = huge || shows(old_tiles, bounds, front - sphere.w);
    if (predicted == (second_round != 0u)) return;
    if (!predicted && !shows(new_tiles, bounds, front)) return;

    // A constant address lets the driver merge a warp's additions into one.
    if (width <= 16) {
        queue[atomicAdd(queued[0], 1u)] = slot;
    } else if (!huge) {
        queue[count + atomicAdd(queued[1], 1u)] = slot;
    } else {
        queue[2u * count + atomicAdd(queued[2], 1u)] = slot;
    }
}
