// Turns the spheres' depths into a smooth surface, with its foam, one direction in each pass.
// Depth 0 is no liquid.
#include "view.glsl"

#include "stage.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D rough;
layout(binding = 2) uniform usampler2D depths;
layout(binding = 3) uniform usampler2D owners;
layout(rg32f, binding = 4) writeonly uniform image2D smoothed;
layout(location = 0) uniform uint pass;

vec2 nearest_sample(ivec2 pixel, int side) {
    vec2 found = vec2(0);
    for (int k = 0; k < side * side; ++k) {
        ivec2 at = pixel * side + ivec2(k % side, k / side);
        uint slot = texelFetch(owners, at, 0).r;
        float depth = uintBitsToFloat(texelFetch(depths, at, 0).r);
        if (slot < count && (found.x == 0.0 || depth < found.x))
            found = vec2(depth, unpackSnorm2x16(fields[indices[slot]]).y);
    }
    return found;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 limit = imageSize(smoothed) - 1;
    if (any(greaterThan(pixel, limit)))
        return;
    int side = int(size.x) / (limit.x + 1);
    vec2 own = pass == 0u ? nearest_sample(pixel, side) : texelFetch(rough, pixel, 0).xy;
    if (pass == 0u || own.x == 0.0) {
        imageStore(smoothed, pixel, vec4(own, 0, 0));
        return;
    }
    // Wide taps first; the narrower ones then fill in between them.
    const vec2 ways[6] = {{1, 0}, {0, 1}, {0.5, 0.5}, {0.5, -0.5}, {0.35, 0}, {0, 0.35}};
    const int taps = 6;
    float reach = min(7.0 * typical_radius * focal / (float(side) * own.x), 0.06 * float(limit.y));
    vec2 stride = ways[pass - 1u] * max(reach / float(taps), 0.7);
    float range = 5.0 * typical_radius;
    vec3 sum = vec3(own, 1);
    // Taps count in opposite pairs, so that an edge does not bend the surface next to it. The
    // depths that count widen with the distance, to follow a slope that is seen edge on.
    for (int tap = 1; tap <= taps; ++tap) {
        ivec2 offset = ivec2(round(stride * float(tap)));
        vec2 a = texelFetch(rough, clamp(pixel + offset, ivec2(0), limit), 0).xy;
        vec2 b = texelFetch(rough, clamp(pixel - offset, ivec2(0), limit), 0).xy;
        float bend = abs(a.x + b.x - 2.0 * own.x) / range;
        float rise = abs(a.x - b.x) / (range * float(2 + 2 * tap));
        float weight = exp(-2.0 * float(tap * tap) / float(taps * taps)) *
                       clamp(2.0 - max(bend, rise), 0.0, 1.0);
        sum += min(a.x, b.x) > 0.0 ? weight * vec3(a + b, 2) : vec3(0);
    }
    // Foam keeps its grain.
    vec2 mean = sum.xy / sum.z;
    imageStore(smoothed, pixel, vec4(mean.x, pass < 5u ? own.y : mean.y, 0, 0));
}
