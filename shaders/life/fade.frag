#version 330 core
// After a step: cells that did not survive begin to die, the dying grow older, and the oldest are gone.
// Variant: AGE_PLANES=2
#define FADING 1
#include "life/ages.glsl"

uniform usampler2D cells, next_cells;
uniform bool ageing;  // false when a new rule has fewer states, and ages are only to be cut to fit
uniform int states;
layout(location = 0) out uvec4 new_age[8];

void main() {
    ivec2 tile = this_tile();
    uvec4 age[8] = ages_in(tile);
    uvec4 died = fetch_tile(cells, tile) & ~fetch_tile(next_cells, tile);
    uvec4 carry = ageing ? died | dying_in(tile) : uvec4(0u);
    uvec4 gone = uvec4(ALL);  // age >= states - 1, worked out from the lowest bit up
    for (int bit = 0; bit < 8; bit++) {
        age[bit] ^= carry;
        carry &= ~age[bit];
        gone = majority(gone, age[bit], uvec4(~spread(uint(states - 1), bit)));
    }
    for (int bit = 0; bit < 8; bit++) age[bit] &= ~gone;
    new_age = age;
}
