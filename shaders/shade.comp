// Colours each pixel once, from the sphere that owns it or from the stage behind.
// SAMPLES is the number of samples along each side of a pixel; OCCLUSION adds shadows. BEHIND
// leaves the colour linear, with the depth beside it, for a liquid to be laid over.
#include "view.glsl"

#include "stage.glsl"

#include "colour.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 2) uniform usampler2D depths;
layout(binding = 3) uniform usampler2D owners;
layout(binding = 5) uniform sampler2D tints;
layout(binding = 3) writeonly uniform image2D picture;

#include "occlusion.glsl"

struct Surface {
    float depth;
    vec3 normal; // In world space.
    vec3 albedo;
    float gloss;
    float opacity;
};

Surface find_surface(ivec2 pixel, vec3 eye_ray, vec3 eye, vec3 ray) {
    uint depth = texelFetch(depths, pixel, 0).r;
    Surface surface = Surface(uintBitsToFloat(depth), vec3(0, 0, 1), vec3(0), 0.0, 0.0);
    uint slot = texelFetch(owners, pixel, 0).r;
    if (slot < count) {
        uint particle = indices[slot];
        vec4 world = spheres[particle];
        vec4 sphere = sphere_in_eye(world);
        vec3 colour = particle_colour(slot, particle, world);
        // Under a pixel wide, a sphere shows its average shade rather than a random point's.
        float resolved = clamp(world.w * focal / surface.depth, 0.3, 1.0);
        vec3 normal =
            mix(-normalize(eye_ray), (eye_ray * surface.depth - sphere.xyz) / sphere.w, resolved);
        surface = Surface(surface.depth, normalize(to_world(normal)), colour * colour,
                          0.35 * resolved, 1.0);
    } else if (slot != ~0u) {
        // A little nearer, so that one that lies on the floor shows.
        vec3 colour = wall_colours[slot >> 24 & 63u].rgb;
        surface =
            Surface(0.9999 * surface.depth, wall_normal(slot), 0.7 * colour * colour, 0.15, 1.0);
    }
    if (ball.w > 0.0) {
        vec4 sphere = vec4((to_eye * vec4(ball.xyz, 1)).xyz, ball.w);
        float z = sphere_depth(sphere, eye_ray.xy);
        if (z > 0.0 && z < surface.depth) {
            surface = Surface(z, to_world(eye_ray * z - sphere.xyz) / ball.w,
                              vec3(0.62, 0.63, 0.66), 0.7, 1.0);
        }
    }
    // From below, the floor is not drawn.
    float height = eye.z + half_box.z;
    if (height > 0.0 && ray.z < -1e-6 && -height / ray.z < surface.depth) {
        float z = -height / ray.z;
        vec2 point = eye.xy + z * ray.xy;
        surface = Surface(z, vec3(0, 0, 1), floor_colour(point, z / (focal * sqrt(-ray.z))), 0.0,
                          floor_opacity(point));
    }
    return surface;
}

// The colour, and the depth.
vec4 shade(ivec2 pixel, vec2 spoke) {
    vec3 eye_ray = vec3(pixel_to_plane(vec2(pixel) + 0.5), 1);
    vec3 eye = eye_position();
    vec3 ray = to_world(eye_ray);
    Surface surface = find_surface(pixel, eye_ray, eye, ray);
    vec3 colour = backdrop(ray);
    if (surface.opacity > 0.002) {
        vec3 view = -normalize(ray);
        float facing = max(dot(surface.normal, light), 0.0);
        float key = 1.0;
        float sky = 0.85;
#ifdef OCCLUSION
        if (facing > 0.0)
            key = key_light(eye + surface.depth * ray, surface.normal, spoke);
        sky = sky_light(vec2(pixel) + 0.5, eye_ray * surface.depth, mat3(to_eye) * surface.normal,
                        spoke);
#endif
        // A lamp at the eye keeps the shaded side of a pile readable.
        float head_on = max(dot(surface.normal, view), 0.0);
        vec3 ambient = vec3(0.92, 0.97, 1.08) * (0.30 + 0.13 * surface.normal.z + 0.26 * head_on);
        vec3 lit = surface.albedo * (ambient * sky + vec3(0.80, 0.76, 0.68) * facing * key);
        float glint = max(dot(surface.normal, normalize(light + view)), 0.0);
        for (int k = 0; k < 6; ++k)
            glint *= glint;
        float rim = (1.0 - head_on) * (1.0 - head_on);
        lit += surface.gloss *
               (glint * key * min(4.0 * facing, 1.0) + (0.02 + 0.25 * rim * rim) * sky);
        colour = mix(colour, lit, surface.opacity);
    }
    if (has_tint)
        colour = tinted(colour, texelFetch(tints, pixel, 0));
    return vec4(min(with_box(colour, ray, surface.depth), 1.0), surface.depth);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(picture))))
        return;
    // Neighbouring pixels turn their taps differently, which trades bands for fine grain.
    // The weights are the R2 sequence in 32-bit fixed point, so every driver gets the same turn.
    uint turn = uint(pixel.x) * 0xc13fa9a9u + uint(pixel.y) * 0x91e10da5u;
    float angle = float(turn >> 8) * (6.2831853 / 16777216.0 / float(SAMPLES * SAMPLES));
    vec2 spoke = vec2(cos(angle), sin(angle));
    vec3 sum = vec3(0);
    float furthest = 0.0;
    for (int k = 0; k < SAMPLES * SAMPLES; ++k) {
        vec4 shaded = shade(pixel * SAMPLES + ivec2(k % SAMPLES, k / SAMPLES), spoke);
        sum += shaded.rgb;
        furthest = max(furthest, shaded.a);
        spoke = vec2(-spoke.y, spoke.x);
    }
#ifdef BEHIND
    imageStore(picture, pixel, vec4(sum / float(SAMPLES * SAMPLES), furthest));
#else
    // Squares and roots stand in for the sRGB curve.
    imageStore(picture, pixel, vec4(sqrt(sum / float(SAMPLES * SAMPLES)), 1));
#endif
}
