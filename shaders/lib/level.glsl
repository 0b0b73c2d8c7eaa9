// Reads one level of a reduction, of 1 or 4 LAYERS.

#if LAYERS == 1
uniform usampler2D values0;

uvec4[1] value_at(ivec2 texel) { return uvec4[1](texelFetch(values0, texel, 0)); }
#else
uniform usampler2D values0, values1, values2, values3;

uvec4[4] value_at(ivec2 texel) {
    return uvec4[4](texelFetch(values0, texel, 0), texelFetch(values1, texel, 0),
                    texelFetch(values2, texel, 0), texelFetch(values3, texel, 0));
}
#endif
