invariant gl_Position;
uniform mat4 view;
in vec3 place, normal;
in vec2 traits;  // material, tint
out vec3 at;
flat out vec3 facing;
flat out vec2 made_of;

void main() {
    at = place;
    facing = normal;
    made_of = traits;
    gl_Position = view * vec4(place, 1);
}
