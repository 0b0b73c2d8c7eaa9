#version 330 core
// The first level of the population count.
#include "lib/fold.glsl"
#include "life/tiles.glsl"

uniform usampler2D cells;

uvec4 value_at(ivec2 tile) { return uvec4(count_bits(fetch_tile(cells, tile) & grid_mask(tile)), 0u, 0u, 0u); }
