#version 330 core
// Phase 12, global metrics: the first level of the sums, with a layer for each of the counts' four texels.

#define LAYERS 4
#include "lib/fold.glsl"

uniform usampler2D tally;

uvec4 bytes_of(uint word) { return (uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u; }

uvec4[4] value_at(ivec2 quad) {
    uvec4 counts = texelFetch(tally, quad, 0);
    return uvec4[4](bytes_of(counts.x), bytes_of(counts.y), bytes_of(counts.z), bytes_of(counts.w));
}
