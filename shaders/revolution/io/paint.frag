#version 330 core
// Lays a block over the grid. A word of all ones leaves its place as it is.
#include "lib/bits.glsl"

uniform usampler2D cells, flags, new_cells, new_flags;
uniform ivec2 first_quad;
layout(location = 0) out uvec4 drawn_cells;
layout(location = 1) out uvec4 drawn_flags;

uvec4 painted(usampler2D old, usampler2D block) {
    ivec2 quad = ivec2(gl_FragCoord.xy);
    uvec4 words = texelFetch(block, quad - first_quad, 0);
    return pick(uvec4(equal(words, uvec4(ALL))) * ALL, texelFetch(old, quad, 0), words);
}

void main() {
    drawn_cells = painted(cells, new_cells);
    drawn_flags = painted(flags, new_flags);
}
