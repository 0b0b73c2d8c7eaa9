// A tile's worth of cells that does not start where a tile does.
#include "life/lib/tiles.glsl"

// Sixteen columns from `shift` on, of a tile and the one to its right.
uvec4 columns_from(uvec4 left, uvec4 right, int shift) {
    return pick(uvec4((0xffffu >> shift) * 0x10001u), left >> shift, right << (16 - shift));
}

// Eight rows from `shift` on, of a tile and the one below it.
uvec4 rows_from(uvec4 upper, uvec4 lower, int shift) {
    uvec4 halfway = from_rows(lower_rows(upper), lower);
    uvec4 first = (shift & 4) == 0 ? upper : halfway, four_on = (shift & 4) == 0 ? halfway : lower;
    uvec4 even = (shift & 2) == 0 ? first : uvec4(first.zw, four_on.xy);
    return (shift & 1) == 0 ? even : uvec4(even.yzw, (shift & 2) == 0 ? four_on.x : four_on.z);
}

// The 16 x 8 cells that start at any cell.
uvec4 cells_from(usampler2D bit_plane, ivec2 cell) {
    ivec2 upper = tile_of(cell), lower = upper + ivec2(0, 1), right = ivec2(1, 0);
    return rows_from(columns_from(fetch_tile(bit_plane, upper), fetch_tile(bit_plane, upper + right), cell.x & 15),
                     columns_from(fetch_tile(bit_plane, lower), fetch_tile(bit_plane, lower + right), cell.x & 15), cell.y & 7);
}
