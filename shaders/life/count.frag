#version 330 core
// The first level of the population count.
// Variant: FADING=1
#include "lib/fold.glsl"
#include "life/ages.glsl"

uniform usampler2D cells;

uvec4 value_at(ivec2 tile) {
    uvec4 occupied = fetch_tile(cells, tile) | dying_in(tile);
    return uvec4(count_bits(occupied & grid_mask(tile)), 0u, 0u, 0u);
}
