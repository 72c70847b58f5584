// The farthest depth in each tile of the picture: a sphere behind it cannot show there.
#include "queue.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2) uniform usampler2D depths;
layout(r32ui, binding = 2) writeonly uniform uimage2D tiles;

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, imageSize(tiles))))
        return;
    vec2 texel = 1.0 / vec2(textureSize(depths, 0));
    uvec4 farthest = uvec4(0);
    for (int y = 1; y < tile_size; y += 2) {
        for (int x = 1; x < tile_size; x += 2) {
            farthest =
                max(farthest, textureGather(depths, vec2(tile * tile_size + ivec2(x, y)) * texel));
        }
    }
    imageStore(tiles, tile, uvec4(max(max(farthest.x, farthest.y), max(farthest.z, farthest.w))));
}
