// How one bit plane of the grid is stored. The twin of src/ferment/models/life/gpu/tiles.py.
//
// A texel is a *tile* of 16 x 8 cells. Word i holds row i in its low half and row i + 4 in its high half,
// and the lowest bit of a row is its leftmost cell:
//
//            bit 0 ........ 15   16 ........ 31
//     .x       row 0               row 4
//     .y       row 1               row 5
//     .z       row 2               row 6
//     .w       row 3               row 7
//
// The grid's tiles sit inside a HALO of spare ones. Before a step, halo.frag fills the cells beyond the
// grid's edges, so that stepping never has to wrap. At other times those cells hold rubbish.
#include "lib/bits.glsl"

const ivec2 TILE = ivec2(16, 8);
const ivec2 HALO = ivec2(8, 16);

uniform ivec2 grid_size;  // in cells

#ifndef COMPUTE_SHADER
// The tile that this fragment draws. Tile (0, 0) holds cell (0, 0).
ivec2 this_tile() { return ivec2(gl_FragCoord.xy) - HALO; }
#endif

ivec2 tile_of(ivec2 cell) { return cell >> ivec2(4, 3); }

uvec4 fetch_tile(usampler2D bit_plane, ivec2 tile) { return texelFetch(bit_plane, tile + HALO, 0); }

// Rows 0 to 3 and rows 4 to 7, one in the low half of each word.
uvec4 upper_rows(uvec4 tile) { return tile & 0xffffu; }
uvec4 lower_rows(uvec4 tile) { return tile >> 16; }
uvec4 from_rows(uvec4 upper, uvec4 lower) { return (upper & 0xffffu) | (lower << 16); }

uint row_of(uvec4 tile, int row) { return (tile[row & 3] >> ((row & 4) * 4)) & 0xffffu; }

// A bit for each column, or each row, in which any cell is on.
uint used_columns(uvec4 tile) {
    uint both = tile.x | tile.y | tile.z | tile.w;
    return (both | (both >> 16)) & 0xffffu;
}

uint used_rows(uvec4 tile) {
    uvec4 bits = (min(upper_rows(tile), 1u) | (min(lower_rows(tile), 1u) << 4)) << uvec4(0, 1, 2, 3);
    return bits.x | bits.y | bits.z | bits.w;
}

// A tile that holds only `bits`, in the given row.
uvec4 only_row(uint bits, int row) {
    return uvec4(equal(ivec4(row & 3), ivec4(0, 1, 2, 3))) * (bits << ((row & 4) * 4));
}

// The bits of a word whose columns lie from `left` up to `right`.
uint columns_between(int left, int right) { return low_bits(right) & ~low_bits(left); }

// ALL for each of the four rows from `first` that lies from `top` up to `bottom`.
uvec4 rows_between(int first, int top, int bottom) {
    ivec4 rows = first + ivec4(0, 1, 2, 3);
    return uvec4((~(rows - top) & (rows - bottom)) >> 31);
}

// The cells of a tile that lie in the box from `first` up to `end`.
uvec4 box_mask(ivec2 tile, ivec2 first, ivec2 end) {
    ivec2 corner = tile * TILE;
    uint columns = columns_between(first.x - corner.x, end.x - corner.x);
    return from_rows(columns & rows_between(corner.y, first.y, end.y),
                     columns & rows_between(corner.y + 4, first.y, end.y));
}

uvec4 grid_mask(ivec2 tile) { return box_mask(tile, ivec2(0), grid_size); }
