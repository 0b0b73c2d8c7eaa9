#version 330 core
// Running sums, first pass: each tile's Columns, and their sum for each row. See running.glsl.
// Variant: RANGE=100
#include "life/steppers/running.glsl"

uniform usampler2D cells;
layout(location = 0) out uvec4 above;
layout(location = 1) out uvec4 entering;
layout(location = 2) out uvec4 leaving;
layout(location = 3) out uvec4 sums;

// Word k counts columns k, k + 8 of the upper rows and then of the lower, a byte each. `late` is four columns on.
uvec4 early = uvec4(0u), late = uvec4(0u);

void count(uvec4 tile) {
    const uvec4 k = uvec4(0, 1, 2, 3), every_fourth = uvec4(0x11111111u);
    uvec4 digits = (tile.xxxx >> k & every_fourth) + (tile.yyyy >> k & every_fourth)
                 + (tile.zzzz >> k & every_fourth) + (tile.wwww >> k & every_fourth);
    early += digits & 0x0f0f0f0fu;
    late += digits >> 4 & 0x0f0f0f0fu;
}

uvec4 counts_in_order() {
    uvec4 words = from_rows(early + (early >> 16), late + (late >> 16));
    const uvec4 byte = uvec4(0, 16, 8, 24);
    return (words.xxxx >> byte & 255u) | (words.yyyy >> byte & 255u) << 8
         | (words.zzzz >> byte & 255u) << 16 | (words.wwww >> byte & 255u) << 24;
}

uvec4 first_rows(int count) { return from_rows(rows_between(0, 0, count), rows_between(4, 0, count)); }

void main() {
    ivec2 tile = ivec2(gl_FragCoord.xy) + first_tile;
    int top = -1 - range, end = range;  // of the columns of the row above, in rows from the tile's first

    uvec4 highest = fetch_tile(cells, tile + ivec2(0, top >> 3)), lowest = fetch_tile(cells, tile + ivec2(0, end >> 3));
    count(highest & ~first_rows(top & 7));
    for (int down = (top >> 3) + 1; down < end >> 3; down++) count(fetch_tile(cells, tile + ivec2(0, down)));
    count(lowest & first_rows(end & 7));

    above = counts_in_order();
    entering = rows_from(lowest, fetch_tile(cells, tile + ivec2(0, (end >> 3) + 1)), end & 7);
    leaving = rows_from(highest, fetch_tile(cells, tile + ivec2(0, (top >> 3) + 1)), top & 7);
    sums = sum_of(Columns(above, entering, leaving), TILE.x);
}
