#version 330 core
// The first level of the search for the box around all that is not background. Each channel is a reach
// that the reduction maximises: rightward and downward from the top left, and back from the bottom right.
// Variant: FADING=1
#include "lib/fold.glsl"
#include "life/lib/ages.glsl"

uniform usampler2D cells;
uniform bool background;

uvec4 reaches(ivec2 tile) {
    uvec4 marked = ((fetch_tile(cells, tile) | dying_in(tile)) ^ (background ? ALL : 0u)) & grid_mask(tile);
    uint columns = used_columns(marked), rows = used_rows(marked);
    if (rows == 0u) return uvec4(0u);
    ivec2 end = tile * TILE + ivec2(bit_length(columns), bit_length(rows));
    ivec2 first = tile * TILE + ivec2(lowest_bit(columns), lowest_bit(rows));
    return uvec4(end, grid_size - first);
}

uvec4[1] value_at(ivec2 tile) { return uvec4[1](reaches(tile)); }
