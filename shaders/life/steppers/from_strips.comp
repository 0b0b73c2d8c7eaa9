#version 430 core
// Copies a piece of one bit plane back from the layout of strips.glsl. An invocation takes eight rows of one column, and
// writes the seven or eight whole tiles that they hold.
#include "life/steppers/strips.glsl"
#include "life/lib/unaligned.glsl"

layout(std430, binding = 0) restrict readonly buffer Elements { uvec4 elements[]; };
layout(binding = 0) writeonly uniform uimage2D next_cells;

uniform int bit_plane;
uniform ivec2 first_tile;  // where the first element starts
uniform ivec4 piece;  // the tiles to write: x, y, width and height

void main() {
    ivec2 here = invocation();
    if (here.y >= piece.w) return;
    int y = piece.y + here.y;

    uvec4 words[8];
    int first = bit_plane * plane_elements + element_at(here.x, TILE.y * (y - first_tile.y));
    for (int row = 0; row < TILE.y; row++) {
        int at = first + row * elements_across;
        uvec4 element = with_halo(elements[at - 1], elements[at], elements[at + 1]);
        for (int w = 0; w < 4; w++) words[(row & 4) + w][row & 3] = element[w];
    }
    transpose_nibbles(words);
    for (int t = 0; t < 8; t++) words[t] = transpose_halves(words[t]);

    // Every other element starts in the middle of a tile, which the element before it writes.
    int x = here.x * OWN_CELLS, skipped = x & 15;
    for (int t = 0; t < 8; t++) {
        int column = first_tile.x + ((x + skipped) >> 4) + t;
        bool is_whole = t < 7 || skipped == 0;
        if (is_whole && column >= piece.x && column < piece.x + piece.z) {
            imageStore(next_cells, ivec2(column, y) + HALO, columns_from(words[t], words[min(t + 1, 7)], skipped));
        }
    }
}
