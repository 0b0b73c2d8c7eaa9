#version 330 core
// The first level of the sums of four counts. They go by bytes, so that no word overflows. The top one has the sign.

#define LAYERS 4
#include "lib/fold.glsl"

uniform usampler2D shares;

uvec4 bytes_of(uint word) { return uvec4((uvec3(word) >> uvec3(0, 8, 16)) & 255u, int(word) >> 24); }

uvec4[4] value_at(ivec2 texel) {
    uvec4 words = texelFetch(shares, texel, 0);
    return uvec4[4](bytes_of(words.x), bytes_of(words.y), bytes_of(words.z), bytes_of(words.w));
}
