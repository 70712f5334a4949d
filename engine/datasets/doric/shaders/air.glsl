// What the sky and the surfaces share.
uniform sampler2D noise;  // four smooth fields that tile
uniform vec3 eye, horizon, drift;
out vec4 pixel;

void expose(vec3 light) { pixel = vec4(pow(light / (0.8 + 0.3 * light), vec3(0.55)), 1); }
