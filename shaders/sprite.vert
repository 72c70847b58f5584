// The benchmark's baseline: one point sprite for each sphere.
layout(location = 0) in vec4 world;
layout(location = 0) uniform mat4 to_eye;
layout(location = 1) uniform vec3 lens; // Width, height and focal length, in pixels.
layout(location = 0) flat out vec4 sphere;

void main() {
    sphere = vec4((to_eye * vec4(world.xyz, 1)).xyz, world.w);
    gl_Position =
        vec4(2.0 * lens.z * sphere.xy / lens.xy, sphere.z * (sphere.z / 4.0 - 1.0), sphere.z);
    gl_PointSize = 2.0 * sphere.w * lens.z / sphere.z;
#ifdef TRUE_DEPTH
    // Room for the ellipse that a sphere makes away from the middle of the picture.
    gl_PointSize = gl_PointSize * 1.02 * length(sphere.xyz) / sphere.z + 0.5;
#endif
}
