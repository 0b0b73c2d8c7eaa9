#version 330 core
// Colours the blocks of an open world that hold anything, as view/sample.glsl does those of a grid.
//
// A piece is a page, and extra.xy leads from its first block to its first stored cell. With FAR it is a block
// of one page or more, whose sums are numbered from extra.x up to extra.y.
// Variant: FADING=1
// Variant: FADING=1 KINDS=1
// Variant: FAR=1
#include "lib/piece.glsl"
#include "life/read/inks.glsl"
#include "view/coverage.glsl"

uniform bool lit;  // whether the background is drawn as alive, with the stored cells as holes in it
out vec4 sampled;

#ifdef FAR
uniform usampler2D sums;
const int MAX_PAGES = 16384;  // of more, an even sample stands for all, as llvmpipe cuts long loops short

vec4 sum_block() {
    int count = extra.y - extra.x, stride = 1 + (count - 1) / MAX_PAGES, columns = textureSize(sums, 0).x;
    vec4 sum = vec4(0.0);
    for (int n = extra.x; n < extra.y; n += stride)
        sum += uintBitsToFloat(texelFetch(sums, ivec2(n % columns, n / columns), 0));
    return sum * float(stride);
}
#else
vec4 sum_block() {
    ivec2 first = (ivec2(gl_FragCoord.xy) << level) + extra.xy;
    return sum_life_inks(first, first + (1 << level), false);
}
#endif

void main() {
    float area = uintBitsToFloat(uint(127 + 2 * level) << 23);  // exactly 4^level
    vec4 sum = sum_block();
    sampled = block_colour(lit ? max(area - sum.a, 0.0) * vec4(ink_high, 1.0) : sum, area);
}
