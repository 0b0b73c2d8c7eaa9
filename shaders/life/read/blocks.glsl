// The counts of a tile. Channel n counts the 2 x 2 blocks whose occupied cells spell n:
//
//     1 2
//     4 8
//
// Empty blocks are the rest, so channel 0 holds the population instead.
#include "life/lib/tiles.glsl"

uvec4 occupied(ivec2 tile);  // the shader that includes this supplies it

#ifdef SHIFTED
// The blocks start on an odd column or row, so each tile is read from one cell further on.
uniform bvec2 odd;

uvec4 shifted_left(ivec2 tile) {
    uvec4 own = occupied(tile);
    return odd.x ? ((own >> 1) & 0x7fff7fffu) | ((occupied(tile + ivec2(1, 0)) << 15) & 0x80008000u) : own;
}

uvec4 aligned(ivec2 tile) {
    uvec4 own = shifted_left(tile);
    return odd.y ? uvec4(own.yzw, (own.x >> 16) | (shifted_left(tile + ivec2(0, 1)).x << 16)) : own;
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

// Blocks count from `first` up to `end`, which are even, and the population wherever `counted` is on.
uvec4[4] tile_counts(ivec2 tile, ivec2 first, ivec2 end, uvec4 counted) {
    uvec4 shown = aligned(tile);
    uint inside = corners(box_mask(tile, first, end).xz);
    uvec4 top = pairs(shown.xz) & inside, bottom = pairs(shown.yw);
    uint population = count_bits(occupied(tile) & counted);
    return uvec4[4](uvec4(population, count_each(top & bottom.x).yzw), count_each(top & bottom.y),
                    count_each(top & bottom.z), count_each(top & bottom.w));
}
