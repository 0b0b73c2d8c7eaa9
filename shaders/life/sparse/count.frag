#version 330 core
// The counts of a page for each fragment. Blocks may reach into the next pages, so `area` says where four are
// stored, each as x | y << 16: this one, east, south and south-east. `extra` is the box that blocks tile.
// Variant: FADING=1 SHIFTED=1
#include "lib/pieces.glsl"
#include "life/lib/ages.glsl"
#include "life/read/blocks.glsl"
#include "life/sparse/page.glsl"

uniform usampler2D cells;
layout(location = 0) out uvec4 counts[4];

Piece piece;

uvec4 occupied(ivec2 tile) {
    ivec2 pair = tile.y < PAGE_TILES.y ? piece.area.xy : piece.area.zw;
    int place = tile.x < PAGE_TILES.x ? pair.x : pair.y;
    ivec2 stored = ivec2(place & 0xffff, place >> 16) + (tile & (PAGE_TILES - 1)) - HALO;
    return fetch_tile(cells, stored) | dying_in(stored);
}

void main() {
    piece = piece_at(ivec2(gl_FragCoord.xy));
    uvec4 sums[4] = uvec4[4](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
    for (int n = 0; n < PAGE_TILES.x * PAGE_TILES.y; n++) {
        uvec4 found[4] = tile_counts(ivec2(n % PAGE_TILES.x, n / PAGE_TILES.x), piece.extra.xy, piece.extra.zw, uvec4(ALL));
        for (int i = 0; i < 4; i++) sums[i] += found[i];
    }
    counts = sums;
}
