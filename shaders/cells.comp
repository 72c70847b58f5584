// Outlines the occupied hash cells over the picture. Each run of the sorted cell buffer is one
// cell.
#include "view.glsl"

#include "stage.glsl"

layout(local_size_x = 256) in;
layout(binding = 2) uniform usampler2D depths;
layout(rgba8, binding = 3) writeonly uniform image2D picture;

vec3 cell_of(uint slot) { return floor((spheres[indices[slot]].xyz + half_box) / cell_size); }

void draw_edge(vec3 from, vec3 to) {
    if (min(from.z, to.z) < near)
        return;
    float samples = size.x / float(imageSize(picture).x);
    vec3 start = vec3(plane_to_pixel(from.xy / from.z), 1.0 / from.z);
    vec3 end = vec3(plane_to_pixel(to.xy / to.z), 1.0 / to.z);
    if (any(lessThan(max(start.xy, end.xy), vec2(0))) ||
        any(greaterThan(min(start.xy, end.xy), size)))
        return;
    vec2 span = abs(end.xy - start.xy) / samples;
    float steps = ceil(clamp(max(span.x, span.y), 1.0, 4096.0));
    for (float k = 0.0; k <= steps; ++k) {
        vec3 at = mix(start, end, k / steps);
        if (any(lessThan(at.xy, vec2(0))) || any(greaterThanEqual(at.xy, size)))
            continue;
        if (1.0 / at.z <= uintBitsToFloat(texelFetch(depths, ivec2(at.xy), 0).r)) {
            imageStore(picture, ivec2(at.xy / samples), vec4(1.0, 0.93, 0.72, 1));
        }
    }
}

void main() {
    uint slot = group_number() * group_size + gl_LocalInvocationIndex;
    if (slot >= count || is_hidden(indices[slot], spheres[indices[slot]].xyz))
        return;
    vec3 cell = cell_of(slot);
    // Far-apart cells may share a key, and the one before may be hidden.
    if (slot > 0u && cells[slot - 1u] == cells[slot] && cell_of(slot - 1u) == cell &&
        !is_hidden(indices[slot - 1u], spheres[indices[slot - 1u]].xyz))
        return;

    vec3 corner = (to_eye * vec4(cell * cell_size - half_box, 1)).xyz;
    mat3 sides =
        mat3(to_eye[0].xyz * cell_size.x, to_eye[1].xyz * cell_size.y, to_eye[2].xyz * cell_size.z);
    for (int edge = 0; edge < 12; ++edge) {
        int axis = edge / 4;
        vec3 from = corner + sides[(axis + 1) % 3] * float(edge & 1) +
                    sides[(axis + 2) % 3] * float(edge >> 1 & 1);
        draw_edge(from, from + sides[axis]);
    }
}
