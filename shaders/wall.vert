// Places a wall's corner for the eye or, in the shadow phase, for the light.
#include "view.glsl"

#include "wall.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 4) uniform mat4 to_place;

out vec3 world;
out vec3 facing;
out float depth;

void main() {
    world = (to_place * vec4(position, 1)).xyz;
    facing = mat3(to_place) * normal;
    vec3 seen = (to_eye * vec4(world, 1)).xyz;
    depth = seen.z;
    vec2 across = seen.xy * (2.0 * focal) / size;
    gl_Position =
        phase == shadow_phase ? vec4(across, 0, 1) : vec4(across, seen.z - 2.0 * near, seen.z);
}
