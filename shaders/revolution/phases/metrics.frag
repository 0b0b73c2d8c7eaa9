#version 330 core
// Phase 12, global metrics: the last level of the sums. Casualties set the tension, stress follows it, and the
// totals grow.
#define LAYERS 4
#include "lib/level.glsl"
#include "revolution/lib/counters.glsl"

uniform ivec2 fold_size;
uniform bool stepping;  // false for a recount after painting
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
    uvec4 sums[4] = uvec4[4](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
    for (int y = 0; y < fold_size.y; y++) {
        for (int x = 0; x < fold_size.x; x++) {
            uvec4 part[4] = value_at(ivec2(x, y));
            for (int i = 0; i < 4; i++) sums[i] += part[i];
        }
    }

    sums[SIDES].w = 1u;

    int texel = int(gl_FragCoord.x);
    drawn = counter_texel(texel);
    for (int i = 0; i < 4; i++) drawn = i == texel ? sums[i] : drawn;
    if (texel == WORLD_VALUES && stepping) {
        uvec4 kinds = sums[KINDS], lost = sums[CASUALTIES];
        uint tension = tension_of(lost.x + lost.y + lost.z + lost.w, kinds.x + kinds.y + kinds.z);
        drawn.xy = uvec2(follow(stress(), tension), tension);
        uint red_before = kinds.x + lost.w + sums[CHANGES].y - sums[CHANGES].w - sums[SIDES].y;
        drawn.w = max(drawn.w, max(red_before, kinds.x));
    }
    for (int i = 0; i < 3 && stepping; i++) {
        uvec4 added = sums[CASUALTIES + i], low = counter_texel(TOTALS + i) + added;
        if (texel == TOTALS + i) drawn = low;
        if (texel == HIGH_TOTALS + i) drawn += uvec4(lessThan(low, added));  // the carry
    }
}
