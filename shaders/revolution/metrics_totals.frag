#version 330 core
// Phase 12, global metrics: one level of the sums.
#include "revolution/totals.glsl"

out uvec4 totals;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    totals = sum_group(ivec2(texel.x >> 2, texel.y), texel.x & 3);
}
