#version 330 core
// Phase 12, global metrics: the first level of the sums, with a layer for each of the counts' four texels.

#define LAYERS 4
#include "lib/fold.glsl"
#include "revolution/lib/tally.glsl"

uniform usampler2D tally;

uvec4[4] value_at(ivec2 quad) { return as_layers(texelFetch(tally, quad, 0)); }
