#version 330 core
// The first level of the sums of four counts that are floats.

#include "lib/fold.glsl"

uniform usampler2D shares;

uvec4[1] value_at(ivec2 texel) { return uvec4[1](texelFetch(shares, texel, 0)); }
