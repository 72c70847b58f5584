// The colour of a particle. The fields are numbered as `ColourBy` in the scene.

const uint by_start = 7u;
const uint by_cell = 8u;
const uint by_material = 9u;

float field_value(uint particle, vec4 sphere) {
    if (field == 0u) return length(motions[particle].velocity);
    if (field <= 3u) return motions[particle].velocity[field - 1u];
    if (field == 4u) return sphere.z;
    return field == 5u ? sphere.w : float(motions[particle].id);
}

// In sRGB.
vec3 particle_colour(uint slot, uint particle, vec4 sphere) {
    if (field == by_start) {
        vec3 start = unpackUnorm4x8(origins[motions[particle].id]).xyz;
        float hue = 0.68 * start.z + 0.16 * (start.x - start.y);
        return 0.62 + 0.36 * cos(6.2832 * (vec3(0.58, 0.42, 0.12) - hue * 1.15 + vec3(0, -0.17, -0.2)));
    }
    if (field == by_cell) {
        uint bits = cells[slot] * 0x9e3779b1u;
        return 0.25 + 0.72 * unpackUnorm4x8((bits ^ bits >> 15) * 0x85ebca6bu).yzw;
    }
    if (field == by_material) return material_colours[material_of(particle)].rgb;
    float at = 8.0 * clamp((field_value(particle, sphere) - field_min) * field_scale, 0.0, 1.0);
    int stop = min(int(at), 7);
    return mix(colour_map[stop].rgb, colour_map[stop + 1].rgb, at - float(stop));
}
