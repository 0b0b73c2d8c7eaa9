#version 330 core
// For each page in a list, the sum of its inks, as the bits of four floats. extra.xy is its first stored cell.
// Variant: FADING=1
// Variant: FADING=1 KINDS=1
#include "lib/pieces.glsl"
#include "life/read/inks.glsl"
#include "life/sparse/page.glsl"

out uvec4 sum;

void main() {
    ivec2 first = piece_at(ivec2(gl_FragCoord.xy)).extra.xy;
    sum = floatBitsToUint(sum_life_inks(first, first + PAGE, false));
}
