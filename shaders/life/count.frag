#version 330 core
// The first level of the census. Channel n counts the 2 x 2 blocks whose occupied cells spell n:
//
//     1 2
//     4 8
//
// Empty blocks are the rest, so channel 0 holds the population instead.
// Variant: FADING=1 SHIFTED=1
#define LAYERS 4
#include "lib/fold.glsl"
#include "life/ages.glsl"

uniform usampler2D cells;
uniform ivec2 first_cell, end_cell;  // of the box that the blocks tile

uvec4 occupied(ivec2 tile) { return fetch_tile(cells, tile) | dying_in(tile); }

#ifdef SHIFTED
// The box starts on an odd column or row, so each tile is read from one cell further on.
uvec4 shifted_left(ivec2 tile) {
    uvec4 own = occupied(tile);
    return (first_cell.x & 1) == 0 ? own : ((own >> 1) & 0x7fff7fffu) | ((occupied(tile + ivec2(1, 0)) << 15) & 0x80008000u);
}

uvec4 aligned(ivec2 tile) {
    uvec4 own = shifted_left(tile);
    return (first_cell.y & 1) == 0 ? own : uvec4(own.yzw, (own.x >> 16) | (shifted_left(tile + ivec2(0, 1)).x << 16));
}
#else
uvec4 aligned(ivec2 tile) { return occupied(tile); }
#endif

// The even columns of two words as one: a bit for each of a tile's 32 blocks.
uint corners(uvec2 rows) { return (rows.x & 0x55555555u) | ((rows.y & 0x55555555u) << 1); }

// Of two cells side by side: neither, the left alone, the right alone, both.
uvec4 pairs(uvec2 rows) {
    uint left = corners(rows), right = corners(rows >> 1);
    return uvec4(~left & ~right, left & ~right, ~left & right, left & right);
}

uvec4[4] value_at(ivec2 tile) {
    uvec4 shown = aligned(tile);
    uint inside = corners(box_mask(tile, first_cell & ~1, end_cell & ~1).xz);
    uvec4 top = pairs(shown.xz) & inside, bottom = pairs(shown.yw);
    uint population = count_bits(occupied(tile) & grid_mask(tile));
    return uvec4[4](uvec4(population, count_each(top & bottom.x).yzw), count_each(top & bottom.y),
                    count_each(top & bottom.z), count_each(top & bottom.w));
}
