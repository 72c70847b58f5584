// Empties the depth and owner images.
#include "view.glsl"

layout(local_size_x = 32, local_size_y = 8) in;
layout(r32ui, binding = 0) writeonly uniform uimage2D depths;
layout(r32ui, binding = 1) writeonly uniform uimage2D owners;

void main() {
    // Stores beyond an image's edge do nothing.
    imageStore(depths, ivec2(gl_GlobalInvocationID.xy), uvec4(nothing));
#ifndef ORTHOGRAPHIC
    imageStore(owners, ivec2(gl_GlobalInvocationID.xy), uvec4(~0u));
#endif
}
