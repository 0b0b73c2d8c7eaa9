#version 330 core
// Phase 12, global metrics: the last level of the sums. Casualties set the tension, and stress follows it.
#include "revolution/totals.glsl"
#include "revolution/world.glsl"

uniform bool stepping;  // false for a recount after painting
uniform uint tension_gain, stress_rate;
out uvec4 drawn;

uint tension_of(uint casualties, uint population) {
    uvec2 scaled = wide_product(tension_gain, casualties);
    if (!wide_less(scaled, wide_product(1u + population, 1u << 16))) return FULL;
    return wide_quotient(wide_up(scaled, 14), 1u + population);
}

// The change is rounded down, which for a fall is away from zero.
uint follow(uint now, uint tension) {
    uvec2 change = wide_product(stress_rate, max(now, tension) - min(now, tension));
    return tension >= now ? now + wide_down(change, 16) : now - wide_down(change, 16) - uint((change.x & 0xffffu) != 0u);
}

void main() {
    int texel = int(gl_FragCoord.x);
    drawn = texel < MOOD ? sum_group(ivec2(0), texel) : world_texel(texel);
    if (texel == MOOD && stepping) {
        uvec4 kinds = sum_group(ivec2(0), KINDS), lost = sum_group(ivec2(0), CASUALTIES);
        uint tension = tension_of(lost.x + lost.y + lost.z + lost.w, kinds.x + kinds.y + kinds.z);
        drawn.xy = uvec2(follow(stress(), tension), tension);
    }
}
