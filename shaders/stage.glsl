// The look of the picture, and what stands around the particles: backdrop, floor, box and ball.
// World space is in metres from the middle of the box. Colours are linear.

layout(std140, binding = 1) uniform Look {
    mat4 to_light;
    vec4 ball; // Centre and radius.
    vec3 half_box;
    float edge_width;  // px; 0 hides the box.
    vec3 light;        // Towards it.
    float light_focal; // Shadow texels per metre.
    vec3 cell_size;
    uint field;
    float field_min;
    float field_scale; // To the colour map's 0 to 1.
    float typical_radius;
    bool has_tint;
    vec4 colour_map[9];
    vec4 material_colours[32]; // With a liquid's clarity.
    vec4 wall_colours[64];
};

// Where a wall is nearest, the owner is above every slot. It holds the wall's number and its
// normal, folded from an octahedron onto a square of 12 bits a side.
const uint first_wall_owner = 0x80000000u;

vec2 unfolded(vec2 at) { return (1.0 - abs(at.yx)) * (step(0.0, at) * 2.0 - 1.0); }

uint wall_owner(uint wall, vec3 normal) {
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    uvec2 at = uvec2((normal.z < 0.0 ? unfolded(normal.xy) : normal.xy) * 2047.0 + 2047.5);
    return first_wall_owner | wall << 24 | at.x << 12 | at.y;
}

vec3 wall_normal(uint owner) {
    vec2 at = vec2(owner >> 12 & 4095u, owner & 4095u) / 2047.0 - 1.0;
    float z = 1.0 - abs(at.x) - abs(at.y);
    return normalize(vec3(z < 0.0 ? unfolded(at) : at, z));
}

vec3 eye_position() { return -(to_eye[3].xyz * mat3(to_eye)); }
vec3 to_world(vec3 direction) { return direction * mat3(to_eye); }

vec3 backdrop(vec3 ray) {
    return mix(vec3(0.050, 0.060, 0.082), vec3(0.016, 0.020, 0.032),
               clamp(2.0 * ray.z * inversesqrt(dot(ray, ray)), 0.0, 1.0));
}

// Squares, filtered over a pixel that is `footprint` metres wide.
vec3 floor_colour(vec2 point, float footprint) {
    float square = max(half_box.x, half_box.y) / 4.0;
    vec2 wave = abs(fract(point * (0.5 / square) + 0.25) - 0.5) * 2.0 - 0.5;
    vec2 side = clamp(wave * (2.0 * square / footprint), -1.0, 1.0);
    float inside = clamp(
        0.5 - max(abs(point.x) - half_box.x, abs(point.y) - half_box.y) / footprint, 0.0, 1.0);
    return vec3(0.20, 0.215, 0.25) * (1.0 + inside * (0.35 + 0.07 * side.x * side.y));
}

// The floor fades into the backdrop away from the box.
float floor_opacity(vec2 point) {
    float fade = 1.0 / (1.0 + dot(point, point) * (0.14 / dot(half_box, half_box)));
    return fade * fade * fade;
}

// How much the four box edges along the third axis cover a ray, up to `depth`.
float edge_cover(vec3 eye, vec3 ray, vec3 corner, float depth) {
    float inverse = inversesqrt(dot(ray.xy, ray.xy) + 1e-20);
    float cover = 0.0;
    for (int k = 0; k < 4; ++k) {
        vec2 to_edge = corner.xy * vec2((k & 1) * 2 - 1, (k & 2) - 1) - eye.xy;
        float along = dot(to_edge, ray.xy) * inverse * inverse;
        float aside = abs(to_edge.x * ray.y - to_edge.y * ray.x) * inverse * focal;
        bool met = along > 0.0 && along < depth * 1.01 && abs(eye.z + along * ray.z) <= corner.z;
        cover = max(cover, met ? 1.0 - aside / (along * edge_width) : 0.0);
    }
    return cover;
}

float box_cover(vec3 eye, vec3 ray, float depth) {
    return max(edge_cover(eye, ray, half_box, depth),
               max(edge_cover(eye.yzx, ray.yzx, half_box.yzx, depth),
                   edge_cover(eye.zxy, ray.zxy, half_box.zxy, depth)));
}

vec3 with_box(vec3 colour, vec3 ray, float depth) {
    return edge_width > 0.0
               ? mix(colour, vec3(0.55, 0.62, 0.74), 0.55 * box_cover(eye_position(), ray, depth))
               : colour;
}

// Seen through the walls that are not solid.
vec3 tinted(vec3 colour, vec4 tint) {
    return mix(tint.rgb / max(tint.a, 1e-6), colour, exp(-tint.a));
}
