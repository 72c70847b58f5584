// A lit disc at its centre's depth or, with TRUE_DEPTH, the sphere itself.
layout(location = 1) uniform vec3 lens;
layout(location = 0) flat in vec4 sphere;
layout(location = 0) out vec4 colour;

void main() {
#ifdef TRUE_DEPTH
    vec3 ray = normalize(vec3(gl_FragCoord.xy - 0.5 * lens.xy, lens.z));
    vec3 aside = cross(sphere.xyz, ray);
    float square = sphere.w * sphere.w - dot(aside, aside);
    if (square < 0.0)
        discard;
    vec3 hit = ray * (dot(sphere.xyz, ray) - sqrt(square));
    vec3 normal = (hit - sphere.xyz) / sphere.w;
    gl_FragDepth = hit.z / 8.0;
#else
    vec2 at = gl_PointCoord * 2.0 - 1.0;
    if (dot(at, at) > 1.0)
        discard;
    vec3 normal = vec3(at.x, -at.y, -sqrt(1.0 - dot(at, at)));
#endif
    colour = vec4(vec3(max(dot(normal, vec3(0.577, 0.577, -0.577)), 0.1)), 1);
}
