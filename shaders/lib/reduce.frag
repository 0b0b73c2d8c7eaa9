#version 330 core
// The later levels of a reduction.
#include "lib/fold.glsl"

uniform usampler2D values;

uvec4 value_at(ivec2 texel) { return texelFetch(values, texel, 0); }
