#version 430 core
// Copies a piece of one bit plane into the layout of strips.glsl. An invocation makes eight rows of one column.
#include "life/steppers/strips.glsl"
#include "life/lib/unaligned.glsl"

layout(std430, binding = 0) restrict writeonly buffer Next { uvec4 next_elements[]; };

uniform usampler2D cells;
uniform int bit_plane;
uniform ivec2 first_tile;  // where the first element starts
uniform int tiles_down;

// The last elements reach beyond the texture. Nothing that is kept depends on those cells.
uvec4 tile_or_edge(ivec2 tile) {
    return texelFetch(cells, clamp(tile + HALO, ivec2(0), textureSize(cells, 0) - 1), 0);
}

void main() {
    ivec2 here = invocation();
    if (here.y >= tiles_down) return;
    int x = here.x * OWN_CELLS;
    ivec2 tile = first_tile + ivec2(x >> 4, here.y);

    uvec4 words[8];
    uvec4 left = tile_or_edge(tile);
    for (int t = 0; t < 8; t++) {
        uvec4 right = tile_or_edge(tile + ivec2(t + 1, 0));
        words[t] = transpose_halves(columns_from(left, right, x & 15));
        left = right;
    }
    transpose_nibbles(words);  // words[w][r] is now word w of row r, and words[4 + w][r] that of row r + 4

    int first = bit_plane * plane_elements + element_at(here.x, TILE.y * here.y);
    for (int row = 0; row < TILE.y; row++) {
        int w = row & 4, r = row & 3;
        next_elements[first + row * elements_across] = uvec4(words[w][r], words[w + 1][r], words[w + 2][r], words[w + 3][r]);
    }
}
