// The viewpoint and the sorted particles, as every pass sees them.
// Eye space has x to the right, y up and z forward. Depth is z, as the bits of a positive float.

layout(std140, binding = 0) uniform View {
    mat4 to_eye;
    vec4 cut;    // Spheres with dot(cut.xyz, centre) > cut.w are hidden.
    vec2 size;   // px
    float focal; // px per unit of x/z; for an orthographic view, px per metre.
    float near;
    uint count;
    uint hidden_materials; // One bit each.
    bool as_liquid;
};

struct Motion {
    vec3 velocity;
    uint id;
};

// Slot s, in cell order, holds particle indices[s] and is in cell cells[s].
// A sphere is a centre and a radius, whose five lowest bits are the material.
layout(std430, binding = 0) readonly buffer Cells { uint cells[]; };
layout(std430, binding = 1) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 2) readonly buffer Spheres { vec4 spheres[]; };
layout(std430, binding = 3) readonly buffer Motions { Motion motions[]; };
layout(std430, binding = 4) readonly buffer Origins { uint origins[]; }; // By id.
// A liquid's strain, over a quarter, and its foam.
layout(std430, binding = 7) readonly buffer Fields { uint fields[]; };

const uint nothing = 0x7f000000u; // The depth where there is no sphere.
const uint group_size = 256u;

#ifdef COMPUTE
// Dispatches are two-dimensional, since one dimension may end at 65,535 groups.
uint group_number() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
#endif

// A liquid's spheres swell to leave no hole in a sheet of one layer, and shrink to droplets in
// foam.
vec4 sphere_of(uint particle) {
    vec4 sphere = spheres[particle];
    if (as_liquid) {
        float size = 0.55 + 0.5 * fract(float(motions[particle].id % 4096u) * 0.618034);
        sphere.w *= mix(1.6, size, smoothstep(0.1, 0.9, unpackSnorm2x16(fields[particle]).y));
    }
    return sphere;
}

uint material_of(uint particle) { return floatBitsToUint(spheres[particle].w) & 31u; }

bool is_hidden(uint particle, vec3 centre) {
    if (dot(cut.xyz, centre) > cut.w)
        return true;
    if (hidden_materials == 0u)
        return false;
    return (hidden_materials >> material_of(particle) & 1u) != 0u;
}

// A sphere is never drawn so small that it could fall between pixel centres and vanish.
vec4 sphere_in_eye(vec4 sphere) {
    vec3 centre = (to_eye * vec4(sphere.xyz, 1)).xyz;
#ifdef ORTHOGRAPHIC
    return vec4(centre, max(sphere.w, 0.71 / focal));
#else
    return vec4(centre, max(sphere.w, 0.71 * centre.z / focal));
#endif
}

vec2 pixel_to_plane(vec2 pixel) { return (pixel - 0.5 * size) * (1.0 / focal); }
vec2 plane_to_pixel(vec2 point) { return point * focal + 0.5 * size; }

// The depth at which the ray through a point of the image plane enters the sphere; negative if
// none.
float sphere_depth(vec4 sphere, vec2 plane) {
#ifdef ORTHOGRAPHIC
    vec2 aside = sphere.xy - plane;
    float along = sphere.z;
    float square = sphere.w * sphere.w - dot(aside, aside);
#else
    // Measured from the ray's closest approach, which stays accurate for far, small spheres.
    vec3 ray = vec3(plane, 1);
    float scale = 1.0 / dot(ray, ray);
    float along = dot(sphere.xyz, ray) * scale;
    vec3 aside = sphere.xyz - along * ray;
    float square = (sphere.w * sphere.w - dot(aside, aside)) * scale;
#endif
    return square < 0.0 ? -1.0 : along - sqrt(square);
}

// The first (xy) and last (zw) pixels that the sphere can cover; first is past last if none.
ivec4 pixel_bounds(vec4 sphere) {
    const ivec4 none = ivec4(0, 0, -1, -1);
    float r = sphere.w;
#ifdef ORTHOGRAPHIC
    vec2 low = sphere.xy - r;
    vec2 high = sphere.xy + r;
#else
    float z = sphere.z;
    // A sphere around the eye is left out, so that one can look about from inside a pile.
    if (z < -r || dot(sphere.xyz, sphere.xyz) < (r + near) * (r + near))
        return none;
    vec2 edge = 0.5 * size / focal;
    if (z < 1.001 * r) {
        // It reaches behind the eye, and has no bounded image.
        bool outside = any(greaterThan(abs(sphere.xy) - edge * z, r * sqrt(1.0 + edge * edge)));
        return outside ? none : ivec4(0, 0, ivec2(size) - 1);
    }
    float gap = (z - r) * (z + r);
    vec2 spread = r * sqrt(sphere.xy * sphere.xy + gap);
    vec2 low = (sphere.xy * z - spread) * (1.0 / gap);
    vec2 high = (sphere.xy * z + spread) * (1.0 / gap);
#endif
    return ivec4(ceil(clamp(plane_to_pixel(low) - 0.51, vec2(0), size)),
                 floor(clamp(plane_to_pixel(high) - 0.49, vec2(-1), size - 1.0)));
}
