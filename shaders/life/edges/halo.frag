#version 330 core
// Draws tiles whose cells come from anywhere in a grid, or from beyond its edges: wrapped on a torus, the
// background otherwise. It fills the halo before a step, and moves the cells when the grid is resized.
//
// Variant: WHOLE_TILES=1
#include "life/lib/tiles.glsl"

uniform usampler2D cells;
uniform ivec2 shift;  // how far the cells move
uniform bool wraps;
uniform bool background;
out uvec4 drawn;

// Sixteen cells of a row. They come in pieces, cut at the ends of tiles and of the grid.
uint wrapped_row(ivec2 cell) {
    uint bits = 0u;
    for (int filled = 0; filled < TILE.x;) {
        int count = min(TILE.x - max(filled, cell.x & 15), grid_size.x - cell.x);
        uint row = row_of(fetch_tile(cells, tile_of(cell)), cell.y & 7);
        bits |= ((row >> (cell.x & 15)) & low_bits(count)) << filled;
        filled += count;
        cell.x = cell.x + count == grid_size.x ? 0 : cell.x + count;
    }
    return bits;
}

void main() {
#ifdef WHOLE_TILES  // none is shifted, or cut by a seam
    uvec4 tile = fetch_tile(cells, wrap(this_tile(), tile_of(grid_size - 1) + 1));
#else
    ivec2 cell = wrap(this_tile() * TILE - shift, grid_size);
    uvec4 tile = uvec4(0u);
    for (int row = 0; row < TILE.y; row++) {
        tile |= only_row(wrapped_row(cell), row);
        cell.y = cell.y + 1 == grid_size.y ? 0 : cell.y + 1;
    }
#endif
    uvec4 inside = box_mask(this_tile(), shift, shift + grid_size);
    drawn = wraps ? tile : pick(inside, tile, uvec4(background ? ALL : 0u));
}
