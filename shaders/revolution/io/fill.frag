#version 330 core
// Fills a box with one word, or with the cells of another grid.
#include "lib/bits.glsl"

uniform usampler2D cells, flags;
uniform ivec2 first, end;  // the box, in cells
uniform uint word;
uniform bool from_source;
uniform usampler2D source;
uniform ivec2 first_quad;  // where the source's texel (0, 0) lands
layout(location = 0) out uvec4 drawn_cells;
layout(location = 1) out uvec4 drawn_flags;

void main() {
    ivec2 quad = ivec2(gl_FragCoord.xy);
    ivec4 x = 2 * quad.x + ivec4(0, 1, 0, 1), y = 2 * quad.y + ivec4(0, 0, 1, 1);
    uvec4 inside = uvec4((~(x - first.x) & (x - end.x) & ~(y - first.y) & (y - end.y)) >> 31);
    uvec4 filling = from_source ? texelFetch(source, quad - first_quad, 0) : uvec4(word);
    drawn_cells = pick(inside, filling, texelFetch(cells, quad, 0));
    drawn_flags = texelFetch(flags, quad, 0);
}
