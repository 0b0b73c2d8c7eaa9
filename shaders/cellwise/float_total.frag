#version 330 core
// Finishes the sums that float_shares.frag began. Each texel is one count: as it was summed, and as total() gives it.

#define LAYERS 1
#include "lib/level.glsl"
#include "cellwise/totals.glsl"

uniform float share_scale;  // by which each share was made smaller, so that no sum overflows

uvec4 total_of(int count) {
    uint sum = value_at(ivec2(0))[0][count];
    return uvec4(sum, 0u, floatBitsToUint(uintBitsToFloat(sum) / share_scale), 0u);
}
