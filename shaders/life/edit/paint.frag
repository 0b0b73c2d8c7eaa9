#version 330 core
// Lays a block of cells over the grid, wherever its stencil is on.
#include "life/lib/tiles.glsl"

uniform usampler2D cells;
uniform usampler2D block;
uniform usampler2D stencil;
uniform ivec2 first_tile;  // where the block's and the stencil's texel (0, 0) lands
out uvec4 drawn;

void main() {
    ivec2 within = this_tile() - first_tile;
    drawn = pick(texelFetch(stencil, within, 0), texelFetch(block, within, 0), fetch_tile(cells, this_tile()));
}
