// Depth alone: for a shadow map, or ahead of the shading.
invariant gl_Position;
uniform mat4 view;
in vec3 place;

void main() { gl_Position = view * vec4(place, 1); }
