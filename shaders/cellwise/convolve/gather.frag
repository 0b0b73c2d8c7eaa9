#version 330 core
// See layout.glsl.

#include "cellwise/convolve/layout.glsl"

uniform usampler2D row0, row1, row2, row3, row4, row5, row6, row7;
out uvec4 drawn;

uvec4 if_row(bool is_it, usampler2D layer, ivec2 block) { return is_it ? texelFetch(layer, block, 0) : uvec4(0u); }

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 block = ivec2(texel.x, texel.y / ROWS);
    int row = texel.y % ROWS;
    drawn = if_row(row == 0, row0, block) | if_row(row == 1, row1, block) | if_row(row == 2, row2, block)
        | if_row(row == 3, row3, block) | if_row(row == 4, row4, block) | if_row(row == 5, row5, block)
        | if_row(row == 6, row6, block) | if_row(row == 7, row7, block);
}
