#version 330 core
// The first level of a cell model's sums. TERMS is four uvec4 about the cell `me`; census.py lists them.

#define LAYERS 4
#include "lib/fold.glsl"
#include "cellwise/cell.glsl"

#ifndef TERMS
#define TERMS uvec4(first_field(me) != 0.0), uvec4(0u), uvec4(0u), uvec4(0u)
#endif

uvec4[4] value_at(ivec2 texel) {
    Cell me = fetch_cell(texel, true);
    return uvec4[4](TERMS);
}
