#version 330 core
// Before a step of wide blocks: gathers the grid's tiles into them.
#include "life/steppers/wide_blocks.glsl"
#include "life/lib/unaligned.glsl"

uniform usampler2D cells;
uniform ivec2 first_cell;  // of the first block: a multiple of 8
layout(location = 0) out uvec4 drawn[6];

void main() {
    ivec2 corner = tile_of(first_cell) + block_corner(this_block()), last = textureSize(cells, 0) - HALO - 1;
    for (int i = 0; i < 6; i++) {
        ivec2 tile = corner + ivec2(i % 3, i / 3);
        uvec4 own = fetch_tile(cells, min(tile, last)), east = fetch_tile(cells, min(tile + ivec2(1, 0), last));
        drawn[i] = interleaved(columns_from(own, east, first_cell.x & 15));
    }
}
