uniform vec3 zenith;
uniform float clouds;
in vec4 beyond;

void main() {
    vec3 ray = normalize(beyond.xyz / beyond.w - eye);
    float up = max(ray.y, 0);
    vec4 field = textureLod(noise, ray.xz / (up + 0.25) * 0.22 + drift.xy, 0);
    float cover = smoothstep(0, 0.16, field.r - 0.85 + 0.7 * clouds);
    vec3 clear = mix(zenith, horizon, exp(-5 * up));
    expose(mix(clear, vec3(0.55 + 0.7 * field.g), 0.9 * cover));
}
