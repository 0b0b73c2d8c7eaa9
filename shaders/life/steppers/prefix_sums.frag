#version 330 core
// Before a step of Larger than Life with a long range: the running sums that prefix_sums.glsl describes.
#include "life/steppers/prefix_sums.glsl"

uniform usampler2D cells;
out uvec4 drawn;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    // The upper and the lower rows are summed side by side, in the two halves of each word.
    PrefixSum halves = PrefixSum(uvec4(0u), uvec4(0u));
    for (int y = texel.y & ~(SEGMENT - 1); y <= texel.y; y++) {
        uvec4 tile = texelFetch(cells, ivec2(texel.x, y), 0);
        uint ones = tile.x ^ tile.y ^ tile.z, twos = (tile.x & tile.y) | (tile.z & (tile.x ^ tile.y));
        halves = added(halves, PrefixSum(uvec4(ones, twos, 0u, 0u), uvec4(0u)), tile.w);
    }
    PrefixSum sum = added(halves, PrefixSum(halves.low >> 16, halves.high >> 16), 0u);
    drawn = from_rows(sum.low, sum.high);
}
