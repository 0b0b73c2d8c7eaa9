#version 330 core
// After a step: cells that did not survive begin to die, the dying grow older, and the oldest are gone.
// Variant: AGE_PLANES=2 STATES=4
#define FADING 1
#include "life/lib/ages.glsl"

uniform usampler2D cells, next_cells;
uniform bool ageing;  // false when a new rule has fewer states, and ages are only to be cut to fit
layout(location = 0) out uvec4 new_age[8];

void main() {
    ivec2 tile = this_tile();
    uvec4 age[8] = ages_in(tile);
    uvec4 died = fetch_tile(cells, tile) & ~fetch_tile(next_cells, tile);
    add_to_ages(age, ageing ? died | dying(age) : uvec4(0u));
    new_age = age;
}
