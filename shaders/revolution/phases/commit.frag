#version 330 core
// Phase 13, commit: the outcome is judged. The first one is kept. The engine then swaps the buffers.
#include "revolution/lib/counters.glsl"

uniform uvec2 this_step;
out uvec4 drawn;

uint judge() {
    uvec4 kinds = counter_texel(KINDS);
    uint red = kinds.x, white = kinds.y, population = red + white + kinds.z;
    bool core_stands = kinds.w > 0u;
    bool dominant = white == 0u || !wide_less(wide_product(red, 1u << 16), wide_product(dominance, population));
    uint overthrown = counter_texel(CASUALTIES).w, decayed = counter_texel(CHANGES).y;  // RED is lost in no other way
    uint without_red = overthrown + decayed > 0u ? REVOLUTION : UNDECIDED;
    return red == 0u ? without_red : core_stands && dominant ? REGIME : UNDECIDED;
}

void main() {
    int texel = int(gl_FragCoord.x);
    drawn = counter_texel(texel);
    if (counter_texel(WORLD_VALUES).z == UNDECIDED && judge() != UNDECIDED) {
        if (texel == WORLD_VALUES) drawn.z = judge();
        if (texel == OUTCOME_STEP) drawn.xy = this_step;
    }
}
