// Lays the liquid over what is behind it: refraction, absorption, reflection and foam.
#include "view.glsl"

#include "stage.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D front;  // Depth and foam.
layout(binding = 1) uniform sampler2D behind; // Colour and depth.
layout(binding = 2) uniform usampler2D depths;
layout(binding = 3) uniform usampler2D owners;
layout(binding = 5) uniform sampler2D tints;
layout(binding = 6) uniform sampler3D shares;
layout(rgba8, binding = 3) writeonly uniform image2D picture;

#include "occlusion.glsl"

// The metres of liquid along a stretch of a ray.
float thickness(vec3 from, vec3 way, float far, int steps) {
    vec3 inverse = 1.0 / (way + 1e-12);
    vec3 enter = (-sign(inverse) * half_box - from) * inverse;
    vec3 leave = (sign(inverse) * half_box - from) * inverse;
    float start = max(max(enter.x, enter.y), max(enter.z, 0.0));
    float stride = (min(min(leave.x, leave.y), min(leave.z, far)) - start) / float(steps);
    float sum = 0.0;
    for (int k = 0; k < steps && stride > 0.0; ++k)
        sum += textureLod(
                   shares,
                   (from + way * (start + (float(k) + 0.5) * stride)) / (2.0 * half_box) + 0.5, 0.0)
                   .r;
    return sum * max(stride, 0.0);
}

// A studio to reflect: the backdrop, a bright sky, the key light, and strips of light overhead,
// whose edges show every ripple.
vec3 surroundings(vec3 way, float key, float polish) {
    vec3 sky = mix(vec3(0.12, 0.15, 0.2), vec3(1.3, 1.6, 2.0), smoothstep(-0.05, 0.75, way.z));
    float strips =
        smoothstep(0.6, 0.85, sin(7.0 * way.x + 4.0 * way.y + 2.5)) * smoothstep(0.3, 0.5, way.z);
    // Upright streams mirror what is level with them: two tall lamps.
    vec2 level = way.xy / (length(way.xy) + 0.2);
    float lamps =
        smoothstep(0.74, 0.81, max(dot(level, vec2(-0.95, -0.3)), dot(level, vec2(0.9, 0.44))));
    return sky + polish * (strips + 2.0 * lamps) * vec3(1.8, 1.9, 2) +
           polish * key * vec3(22, 21, 19) * smoothstep(0.98, 0.995, dot(way, light));
}

vec3 eye_point(ivec2 pixel, float side) {
    ivec2 at = clamp(pixel, ivec2(0), textureSize(front, 0) - 1);
    return vec3(pixel_to_plane((vec2(pixel) + 0.5) * side), 1) * texelFetch(front, at, 0).x;
}

// From whichever neighbour is more nearly on the same surface. `kink` grows where the two disagree.
vec3 tangent(ivec2 pixel, ivec2 axis, vec3 point, float side, inout float kink) {
    vec3 after = eye_point(pixel + axis, side) - point;
    vec3 before = point - eye_point(pixel - axis, side);
    kink = max(kink, 1.0 - dot(normalize(after), normalize(before)));
    vec3 best = abs(after.z) < abs(before.z) ? after : before;
    return abs(best.z) < 0.5 * point.z ? best : vec3(axis, 0);
}

// Per metre, for each colour.
vec3 absorption_of(uint material) {
    vec4 look = material_colours[material];
    return -2.0 * log(max(look.rgb, 0.01)) / look.a;
}

vec3 shade_liquid(ivec2 pixel, float side, vec4 scene, uint material) {
    vec3 point = eye_point(pixel, side);
    float kink = 0.0;
    vec3 up = tangent(pixel, ivec2(0, 1), point, side, kink);
    vec3 eye_normal = normalize(cross(up, tangent(pixel, ivec2(1, 0), point, side, kink)));
    // A highlight on a surface that is rough from pixel to pixel would only sparkle.
    float polish = 1.0 / (1.0 + 120.0 * kink);
    vec3 normal = to_world(eye_normal);
    vec3 way = normalize(to_world(point));
    vec3 world = eye_position() + to_world(point);
    float key = 1.0;
#ifdef OCCLUSION
    const int steps = 40;
    key = key_light(world, light, vec2(1, 0));
#else
    const int steps = 10;
#endif
    vec3 bent = refract(way, normal, 0.75);
    float room = (scene.a - point.z) * length(point) / point.z;
    float depth = thickness(world, normalize(way + bent), room, steps) + 2.0 * typical_radius;

    // What is behind shifts by how far the ray is bent on its way through.
    vec2 shift = (mat3(to_eye) * (bent - way)).xy * min(depth, 0.3 * length(half_box)) * 0.6 *
                 focal / (side * point.z);
    vec4 through =
        texelFetch(behind, clamp(pixel + ivec2(shift), ivec2(0), textureSize(behind, 0) - 1), 0);
    through = through.a > point.z ? through : scene;

    // The stage is dark, so a little of the light is taken to scatter back out of the depths.
    vec3 absorption = absorption_of(material);
    vec3 passed = exp(-absorption * depth);
    vec3 glow = exp(-absorption * (0.55 * material_colours[material].a +
                                   0.25 * min(depth, 4.0 * material_colours[material].a)));
    float lit = 0.3 + 0.1 * normal.z + 0.22 * key * max(dot(normal, light), 0.0);
    float cloudiness = 1.0 - exp(-0.9 * depth / material_colours[material].a);
    vec3 colour = mix(1.15 * through.rgb * passed, glow * lit, 0.08 + 0.72 * cloudiness);

    float fresnel = 0.025 + 0.975 * pow(1.0 - clamp(-dot(way, normal), 0.0, 1.0), 5.0);
    colour = mix(colour, surroundings(reflect(way, normal), key, polish),
                 min(fresnel, 0.15 + 0.3 * polish));
    float foam = smoothstep(0.15, 0.95, texelFetch(front, pixel, 0).y);
    return mix(colour, vec3(0.93, 0.97, 1) * (0.25 + 1.1 * lit), 0.9 * foam);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(picture))))
        return;
    int side = int(size.x) / imageSize(picture).x;
    vec4 scene = texelFetch(behind, pixel, 0);
    vec3 ray = to_world(vec3(pixel_to_plane((vec2(pixel) + 0.5) * float(side)), 1));
    vec3 colour = scene.rgb;
#ifdef OCCLUSION
    // The liquid's shadow has its colour.
    if (scene.a < 1e30) {
        float above = thickness(eye_position() + scene.a * ray, light, 1e30, 20);
        colour *=
            0.5 + 0.5 * exp(-absorption_of(0u) * above - min(above / typical_radius, 6.0) * 0.06);
    }
#endif
    float cover = 0.0;
    uint material = 0u;
    for (int k = 0; k < side * side; ++k) {
        ivec2 at = pixel * side + ivec2(k % side, k / side);
        uint slot = texelFetch(owners, at, 0).r;
        if (slot < count && uintBitsToFloat(texelFetch(depths, at, 0).r) < scene.a) {
            cover += 1.0 / float(side * side);
            material = material_of(indices[slot]);
        }
    }
    if (cover > 0.0) {
        vec3 liquid = shade_liquid(pixel, float(side), scene, material);
        if (has_tint)
            liquid = tinted(liquid, texelFetch(tints, pixel * side, 0));
        liquid = with_box(liquid, ray, texelFetch(front, pixel, 0).x + 2.0 * typical_radius);
        colour = mix(colour, min(liquid, 1.0), cover);
    }
    imageStore(picture, pixel, vec4(sqrt(colour), 1));
}
