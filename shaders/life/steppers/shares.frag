#version 330 core
// Before a step of weighted.frag in which states have weights: each cell's weight, as four bit planes.
// Variant: FADING=1
#include "life/lib/states.glsl"

uniform uvec4 state_weights[8];  // four bits each
uniform int state_count;
layout(location = 0) out uvec4 drawn[4];

void main() {
    uvec4 state[8] = states_in(this_tile());
    uvec4 share[4] = uvec4[4](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
    for (int each = 0; each < state_count; each++) {
        uint weight = state_weights[each >> 5][(each >> 3) & 3] >> (4 * (each & 7));
        uvec4 found = in_state(state, uint(each));
        for (int bit = 0; bit < 4; bit++) share[bit] |= found & spread(weight, bit);
    }
    drawn = share;
}
