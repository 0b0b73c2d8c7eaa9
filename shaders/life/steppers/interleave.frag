#version 330 core
// Before a leap: gathers tiles into slabs.
#include "life/steppers/wide_blocks.glsl"
#include "life/lib/unaligned.glsl"

uniform usampler2D cells;
uniform ivec2 first_cell;  // of the first slab: a multiple of 8
layout(location = 0) out uvec4 drawn[6];

void main() {
    ivec2 corner = tile_of(first_cell) + slab_corner(this_slab()), last = textureSize(cells, 0) - MARGIN - 1;
    for (int i = 0; i < 6; i++) {
        ivec2 tile = corner + ivec2(i % 3, i / 3);
        uvec4 own = fetch_tile(cells, min(tile, last)), east = fetch_tile(cells, min(tile + ivec2(1, 0), last));
        drawn[i] = woven(columns_from(own, east, first_cell.x & 15));
    }
}
