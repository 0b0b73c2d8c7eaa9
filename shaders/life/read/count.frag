#version 330 core
// The first level of a grid's counts.
// Variant: FADING=1
#define LAYERS 4
#include "lib/fold.glsl"
#include "life/lib/ages.glsl"
#include "life/read/blocks.glsl"

uniform usampler2D cells;

uvec4 occupied(ivec2 tile) { return fetch_tile(cells, tile) | dying_in(tile); }

uvec4[4] value_at(ivec2 tile) { return tile_counts(tile, ivec2(0), grid_size & ~1, grid_mask(tile)); }
