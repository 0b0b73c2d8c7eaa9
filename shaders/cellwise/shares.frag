#version 330 core
// Each cell's share of a model's counts. The first word is the line of any loop that was cut off,
// or else tells of a share that was not finite.

#include "cellwise/given.glsl"

#ifndef SHARES
#define SHARES uvec4(0u, uint(living(me)), 0u, 0u)
#define SHARE_LAYERS 1
#endif

layout(location = 0) out uvec4 drawn[SHARE_LAYERS];

const uint NOT_FINITE = 0x80000000u;  // plus the count's index
uint wrong_share = 0u;

uint float_share(float share, uint index) {
    if (is_finite(share)) return floatBitsToUint(share);
    if (wrong_share == 0u) wrong_share = NOT_FINITE + index;
    return 0u;
}

#include "cellwise/names.glsl"
#include "cellwise/code.glsl"

void main() {
    go_to(ivec2(gl_FragCoord.xy));
    Cell me = as_cell(fetch_words(place, true));
    zero_globals();
    drawn = uvec4[SHARE_LAYERS](SHARES);
    uint cut = loop_cut();
    drawn[0][0] = cut != 0u ? cut : wrong_share;
}
