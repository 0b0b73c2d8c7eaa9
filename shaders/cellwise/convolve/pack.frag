#version 330 core
// See layout.glsl. COMPONENTS is the field of the cell `me`, as a vec4.
// Variant: PLANE=1 FIRST_PHASE=1

#include "cellwise/stored.glsl"
#include "cellwise/convolve/layout.glsl"

#ifndef COMPONENTS
#define COMPONENTS vec4(me.state)
#endif

uniform ivec2 size;
uniform int radius;
out uvec4 drawn;

uint number_at(ivec2 cell, int component) {
#ifdef PLANE
    Cell me = as_cell(fetch_words(cell, all(lessThan(uvec2(cell), uvec2(size)))));
#else
    Cell me = as_cell(fetch_words(cell, true));
#endif
    return floatBitsToUint((COMPONENTS)[component]);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    int component = texel.x / padded_across;
    ivec2 first = ivec2(4 * (texel.x - component * padded_across), texel.y) - radius;
    for (int i = 0; i < 4; i++) drawn[i] = number_at(first + ivec2(i, 0), component);
}
