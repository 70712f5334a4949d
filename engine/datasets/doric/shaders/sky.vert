// One triangle behind everything.
uniform mat4 view;
out vec4 beyond;

void main() {
    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 1, 1);
    beyond = inverse(view) * gl_Position;
}
