// How much of the key light and of the sky reach a point: soft shadows and ambient occlusion.

layout(binding = 4) uniform usampler2D shadow_depths;

const mat2 golden_turn = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

float shadow_depth(vec2 texel) {
    ivec2 limit = textureSize(shadow_depths, 0) - 1;
    return uintBitsToFloat(texelFetch(shadow_depths, clamp(ivec2(texel), ivec2(0), limit), 0).r);
}

// `spoke` is a unit vector that turns the pattern of taps.
float key_light(vec3 point, vec3 normal, vec2 spoke) {
    const float softness = 0.035; // The light's angular radius.
    const int taps = 10;
    float texel = 1.0 / light_focal;
    vec3 seen = (to_light * vec4(point + normal * (1.5 * texel), 1)).xyz;
    vec2 centre = seen.xy * light_focal + 0.5 * vec2(textureSize(shadow_depths, 0));
    // The surface's own plane must not shade it, however wide the taps are.
    vec3 tilt = mat3(to_light) * normal;
    vec2 slope = tilt.xy * (texel / max(-tilt.z, 0.25));

    // The penumbra widens with the distance to whatever casts it.
    float widest = softness * length(half_box) * light_focal;
    vec2 gap = vec2(0);
    for (int tap = 0; tap < 5; ++tap) {
        spoke = golden_turn * spoke;
        vec2 offset = spoke * (widest * float(tap) * 0.25);
        float above = seen.z + dot(slope, offset) - shadow_depth(centre + offset);
        if (above > texel)
            gap += vec2(above, 1) * (tap == 0 ? 4.0 : 1.0);
    }
    float radius = clamp(softness * light_focal * gap.x / max(gap.y, 1.0), 1.0, widest);
    float lit = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        spoke = golden_turn * spoke;
        vec2 offset = spoke * (radius * sqrt((float(tap) + 0.5) / float(taps)));
        float above = seen.z + dot(slope, offset) - shadow_depth(centre + offset);
        lit += clamp(2.0 - above * light_focal, 0.0, 1.0);
    }
    lit /= float(taps);

    vec3 to_ball = ball.xyz - point;
    float along = dot(to_ball, light);
    if (ball.w > 0.0 && along > 0.0 && length(to_ball) > 1.001 * ball.w) {
        lit *=
            smoothstep(-1.0, 1.0, (length(to_ball - along * light) - ball.w) / (softness * along));
    }
    return lit;
}

// `point` and `normal` are in eye space. Taps run from one sphere's size up to the pile's.
float sky_light(vec2 pixel, vec3 point, vec3 normal, vec2 spoke) {
    const int taps = 12;
    float reach = 0.8 * typical_radius;
    float growth = pow(max(0.14 * length(half_box) / reach, 4.0), 1.0 / float(taps - 1));
    float blocked = 0.0;
    for (int tap = 0; tap < taps; ++tap, reach *= growth) {
        spoke = golden_turn * spoke;
        vec2 at = floor(clamp(pixel + spoke * (reach * focal / point.z), vec2(0), size - 1.0));
        uint depth = texelFetch(depths, ivec2(at), 0).r;
        if (depth == nothing)
            continue;
        vec3 offset = vec3(pixel_to_plane(at + 0.5), 1) * uintBitsToFloat(depth) - point;
        float apart = length(offset) + 0.01 * reach;
        // Something far in front of the point hides it from the eye, not from the sky.
        blocked += max(dot(offset, normal) / apart - 0.1, 0.0) *
                   clamp(2.0 - apart / (2.5 * reach), 0.0, 1.0);
    }
    float open = max(1.0 - 1.7 * blocked / float(taps), 0.08);

    vec3 to_ball = (to_eye * vec4(ball.xyz, 1)).xyz - point;
    float apart = max(length(to_ball), ball.w + near);
    return open *
           (1.0 - max(dot(to_ball, normal), 0.0) * ball.w * ball.w / (apart * apart * apart));
}
