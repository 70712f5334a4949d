// The sun and a few patches of sky each cast a shadow; together the sky's make the soft light.
const int SKIES = 6, STONE = 0, TILES = 1, GROUND = 2;
uniform sampler2DShadow sun_map, sky_maps[SKIES];
uniform mat4 sun_view, sky_views[SKIES];
uniform vec3 sun, skies[SKIES], sunlight, skylight, stone, tiles, soil, scrub;
uniform float weathering, radius;
in vec3 at;
flat in vec3 facing;
flat in vec2 made_of;

float lit(sampler2DShadow map, mat4 view, float margin) {
    vec3 seen = (view * vec4(at + facing * margin * radius, 1)).xyz;
    return max(abs(seen.x), abs(seen.y)) > 0.98 ? 1 : texture(map, seen * 0.5 + 0.5);
}

vec3 albedo(int material, float range) {
    vec2 skin = abs(facing.y) > 0.7 ? at.xz : vec2(at.x + at.z, at.y);
    if (material == GROUND) {
        vec4 near = texture(noise, at.xz * 0.17 + drift.xy);
        vec4 far = texture(noise, (at.xz + at.y) / radius * 0.05 + drift.yz);
        vec3 turf = mix(soil, scrub, smoothstep(0.4, 0.6, mix(near.r, far.r, 0.6)));
        return turf * (0.6 + 0.8 * near.a) * (1 - min(range * 0.1, 0.7) * step(0.52, far.a));
    }
    vec4 field = texture(noise, skin * 0.2 + drift.xy);
    if (material > GROUND) {
        vec3 green = vec3(0.05 + 0.02 * made_of.y, 0.09, 0.025) * exp(0.3 * made_of.y);
        return abs(green) * exp(7 * (field.a - 0.5));
    }
    float stain = 1.1 * (field.r - 0.5) + 0.5 * (field.a - 0.5) + 0.08 * made_of.y;
    return (material == TILES ? tiles : stone) * (1 + weathering * stain * vec3(0.9, 1, 1.15));
}

#define SKY(i) lit(sky_maps[i], sky_views[i], 0.012) * max(dot(facing, skies[i]) + 0.15, 0)

void main() {
    float range = distance(at, eye) / radius;
    float direct = max(dot(facing, sun), 0) * lit(sun_map, sun_view, 0.005);
    float open = (SKY(0) + SKY(1) + SKY(2) + SKY(3) + SKY(4) + SKY(5)) / 2.4;
    vec3 bounced = (soil + stone) * sunlight * (0.13 - 0.04 * facing.y + 0.03 * facing.x);
    vec3 light = sunlight * direct + skylight * open + bounced * (0.3 + open);
    expose(mix(horizon, albedo(int(made_of.x), range) * light, exp(-0.002 * range * range)));
}
