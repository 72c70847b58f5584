// Spreads the particles over a grid of the box (phase 0), and turns the sums into the share of each
// cell that is liquid (phase 1). That leaves the sums zero for the next picture.
#include "view.glsl"

#include "stage.glsl"

layout(local_size_x = 256) in;
layout(r32ui, binding = 4) uniform uimage3D sums;
layout(r8, binding = 5) writeonly uniform image3D shares;
layout(location = 0) uniform uint phase;

const float whole = 4096.0; // One particle.

void main() {
    uint item = group_number() * group_size + gl_LocalInvocationIndex;
    ivec3 shape = imageSize(sums);
    vec3 cell = 2.0 * half_box / vec3(shape);
    if (phase == 1u) {
        ivec3 at = ivec3(item % shape.x, item / shape.x % shape.y, item / shape.x / shape.y);
        if (at.z < shape.z) {
            vec3 sides = 2.0 * typical_radius / cell;
            imageStore(shares, at,
                       vec4(float(imageLoad(sums, at).r) / whole * sides.x * sides.y * sides.z));
            imageStore(sums, at, uvec4(0));
        }
        return;
    }
    if (item >= count || is_hidden(indices[item], spheres[indices[item]].xyz))
        return;
    vec3 at = (spheres[indices[item]].xyz + half_box) / cell - 0.5;
    for (int k = 0; k < 8; ++k) {
        ivec3 corner = ivec3(floor(at)) + ivec3(k & 1, k >> 1 & 1, k >> 2);
        vec3 share = 1.0 - abs(at - vec3(corner));
        imageAtomicAdd(sums, clamp(corner, ivec3(0), shape - 1),
                       uint(whole * share.x * share.y * share.z + 0.5));
    }
}
