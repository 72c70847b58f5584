// A solid wall joins the spheres' depths and owners; a see-through one adds to the tint.
#include "view.glsl"

#include "stage.glsl"

#include "wall.glsl"

layout(r32ui, binding = 0) uniform uimage2D depths;
layout(r32ui, binding = 1) uniform uimage2D owners;
layout(location = 1) uniform uint wall;
layout(location = 2) uniform float opacity;
layout(location = 3) uniform bool clipped;

in vec3 world;
in vec3 facing;
in float depth;
out vec4 tint;

void main() {
    tint = vec4(0);
    if (clipped && any(greaterThan(abs(world), 1.0001 * half_box)))
        discard;
    if (dot(cut.xyz, world) > cut.w)
        discard;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint bits = floatBitsToUint(max(depth, 0.0));
    if (phase < owner_phase) {
        imageAtomicMin(depths, pixel, bits);
        return;
    }
    uint nearest = imageLoad(depths, pixel).r;
    vec3 view = normalize(eye_position() - world);
    vec3 normal = normalize(dot(facing, view) < 0.0 ? -facing : facing);
    if (phase == owner_phase) {
        if (bits == nearest)
            imageAtomicMin(owners, pixel, wall_owner(wall, normal));
        return;
    }
    // A liquid's swollen spheres stick out through the wall that holds them.
    if (depth > 1.001 * uintBitsToFloat(nearest) + (as_liquid ? 3.0 * typical_radius : 0.0))
        discard;
    vec3 colour = wall_colours[wall].rgb * wall_colours[wall].rgb;
    if (phase == edge_phase) {
        tint = vec4(colour, 1) * min(2.5 * opacity, 1.0) * clamp(size.y / 1000.0, 0.7, 2.0);
        return;
    }
    // Like glass: clearest face on, and with a highlight.
    float rim = 1.0 - dot(normal, view);
    float glint = pow(max(dot(normal, normalize(light + view)), 0.0), 90.0);
    float cover = -log(1.0 - opacity * mix(0.2 + 0.8 * rim * rim * rim, 1.0, opacity * opacity)) +
                  opacity * glint;
    tint = vec4(colour * (0.45 + 0.55 * abs(dot(normal, light))) + glint, 1) * cover;
}
