// The colour of a particle. The fields are numbered as `ColourBy` in the scene.

const uint by_start = 7u;
const uint by_cell = 8u;
const uint by_material = 9u;
const uint by_pressure = 10u;

float field_value(uint particle, vec4 sphere) {
    if (field == 0u)
        return length(motions[particle].velocity);
    if (field <= 3u)
        return motions[particle].velocity[field - 1u];
    if (field == by_pressure)
        return unpackSnorm2x16(fields[particle]).x;
    if (field == 4u)
        return sphere.z;
    return field == 5u ? sphere.w : float(motions[particle].id);
}

// In sRGB.
vec3 particle_colour(uint slot, uint particle, vec4 sphere) {
    if (field == by_start) {
        uint id = motions[particle].id;
        // With no origin on record, bands of ids stand in for it.
        vec3 start = id < origins.length() ? unpackUnorm4x8(origins[id]).xyz
                                           : vec3(abs(float(id & 0x7fffu) / 16384.0 - 1.0));
        // Layers from blue through cream to red, tilted so that sideways mixing shows too.
        const vec3 layers[5] = {{0.13, 0.27, 0.62},
                                {0.10, 0.66, 0.78},
                                {0.97, 0.93, 0.78},
                                {0.99, 0.66, 0.20},
                                {0.90, 0.24, 0.27}};
        float at = 4.0 * clamp(0.78 * start.z + 0.2 * start.x + 0.16 * start.y - 0.07, 0.0, 0.999);
        return mix(layers[int(at)], layers[int(at) + 1], fract(at));
    }
    if (field == by_cell) {
        uint bits = cells[slot] * 0x9e3779b1u;
        return 0.25 + 0.72 * unpackUnorm4x8((bits ^ bits >> 15) * 0x85ebca6bu).yzw;
    }
    if (field == by_material)
        return material_colours[material_of(particle)].rgb;
    float at = 8.0 * clamp((field_value(particle, sphere) - field_min) * field_scale, 0.0, 1.0);
    int stop = min(int(at), 7);
    return mix(colour_map[stop].rgb, colour_map[stop + 1].rgb, at - float(stop));
}
