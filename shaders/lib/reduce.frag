#version 330 core
// The later levels of a reduction.
// Variant: LAYERS=4
#include "lib/fold.glsl"

uniform usampler2D values0, values1, values2, values3;

uvec4[LAYERS] value_at(ivec2 texel) {
#if LAYERS == 1
    return uvec4[1](texelFetch(values0, texel, 0));
#else
    return uvec4[4](texelFetch(values0, texel, 0), texelFetch(values1, texel, 0),
                    texelFetch(values2, texel, 0), texelFetch(values3, texel, 0));
#endif
}
