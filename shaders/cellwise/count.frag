#version 330 core
// The first level of the sums for a model file's statistics. TERMS is four uvec4 about the cell `me`, which
// src/ferment/models/cellwise/gpu/sums.py lists.
// Variant: HAS_COUNTS=1

#define LAYERS 4
#include "lib/fold.glsl"
#include "cellwise/stored.glsl"

#ifndef TERMS
#define TERMS uvec4(me.state == first_state), uvec4(invalid), uvec4(0u), uvec4(0u)
#endif

uniform int first_state;
uniform usampler2D shares;

// It is worked out so that no square overflows, however long the vector is.
float scaled_length(vec4 vector, float scale) {
    vec4 sizes = abs(vector);
    float largest = max(max(max(sizes.x, sizes.y), max(sizes.z, sizes.w)), 1e-30);
    return largest * scale * length(vector / largest);
}

uvec4[4] value_at(ivec2 texel) {
    Words words = fetch_words(texel, true);
    Cell me = as_cell(words);
    bool invalid = !is_valid(me) || cut_in(words) != 0u;
#ifdef HAS_COUNTS
    invalid = invalid || texelFetch(shares, texel, 0).x != 0u;
#endif
    return uvec4[4](TERMS);
}
