#version 330 core
// For each piece, the box around its marked cells: left, top, right and bottom within its page, or zeros.
//
// With CHANGES, a cell of the piece is marked if it differs between two textures, and extra.xy leads from the
// first to the second. Without, a cell anywhere in the piece's page is marked if it is not background.
// Variant: CHANGES=1
// Variant: FADING=1
#include "lib/pieces.glsl"
#include "life/lib/ages.glsl"
#include "life/sparse/page.glsl"

uniform usampler2D cells, next_cells;
uniform bool inverted;  // whether to mark the other cells
uniform int first_row;  // of the target, for the first piece
out uvec4 found;

// The first of 128 bits that is on, and one more than the last.
ivec2 ends(uvec4 bits) {
    ivec2 span = ivec2(PAGE, 0);
    for (int half_word = 0; half_word < 8; half_word++) {
        uint part = (bits[half_word >> 1] >> (16 * (half_word & 1))) & 0xffffu;
        if (part != 0u) span = ivec2(min(span.x, 16 * half_word + lowest_bit(part)), 16 * half_word + bit_length(part));
    }
    return span;
}

// Some bits, at their place among 128.
uvec4 placed(uint bits, int place) {
    return uvec4(equal(ivec4(place >> 5), ivec4(0, 1, 2, 3))) * (bits << (place & 31));
}

void main() {
    Piece piece = piece_at(ivec2(gl_FragCoord.xy) - ivec2(0, first_row));
    ivec2 page = piece.area.xy & -PAGE_TILES;
#ifdef CHANGES
    ivec2 first = piece.area.xy - page, end = first + piece.area.zw;
#else
    ivec2 first = ivec2(0), end = PAGE_TILES * sign(piece.area.zw);
#endif

    uvec4 columns = uvec4(0u), rows = uvec4(0u);
    for (int y = first.y; y < end.y; y++) {
        uvec4 whole_row = uvec4(0u);
        for (int x = first.x; x < end.x; x++) {
            ivec2 tile = page + ivec2(x, y) - HALO;
            uvec4 marked = fetch_tile(cells, tile) ^ (inverted ? ALL : 0u);
#ifdef CHANGES
            marked ^= fetch_tile(next_cells, tile + piece.extra.xy);
#else
            marked |= dying_in(tile);
#endif
            whole_row |= marked;
            columns |= placed(used_columns(marked), x * TILE.x);
        }
        rows |= placed(used_rows(whole_row), y * TILE.y);
    }
    ivec2 across = ends(columns), down = ends(rows);
    found = down.y == 0 ? uvec4(0u) : uvec4(across.x, down.x, across.y, down.y);
}
