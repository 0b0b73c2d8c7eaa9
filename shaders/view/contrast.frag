#version 330 core
// From afar a soup has nearly one density all over. This spreads what differences there are over the whole ramp.
// A block with empty ones around it keeps its shade, so a lone glider stays as visible as it was.
#include "view/palette.glsl"

uniform sampler2D samples, spread;
uniform ivec2 block_count;
out vec4 stretched;

const float MIDDLE = 0.4;              // the coverage of a block of the mean density
const float PER_DEVIATION = 0.22;
const float FAINTEST = 0.1;
const float MIN_DEVIATION = 0.01;    // a few of the samples' 255 shades
const ivec2 AROUND[4] = ivec2[4](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 ink = texelFetch(samples, texel, 0);
    vec3 stats = texelFetch(spread, ivec2(0), 0).xyz;

    float crowd = 0.0;
    for (int i = 0; i < 4; i++) crowd += sign(texelFetch(samples, clamp(texel + AROUND[i], ivec2(0), block_count - 1), 0).a);
    float needless = max(smoothstep(0.12, 0.2, stats.y), smoothstep(0.92, 0.96, stats.x));  // varied enough, or solid
    float amount = sign(ink.a) * smoothstep(1.0, 3.0, crowd) * stats.z * (1.0 - needless);

    float deviations = (ink.a - stats.x) / max(stats.y, MIN_DEVIATION);
    float coverage = clamp(MIDDLE + PER_DEVIATION * deviations, FAINTEST, 1.0);
    vec3 hue = mix(ink_middle, ink.rgb / max(ink.a, 0.001), smoothstep(-1.0, 1.5, deviations));
    stretched = mix(ink, vec4(hue, 1.0) * coverage, amount);
}
