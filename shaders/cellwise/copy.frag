#version 330 core

#include "cellwise/stored.glsl"

uniform ivec2 shift;  // where the source's first cell lands
layout(location = 0) out uvec4 drawn[CELL_LAYERS];

void main() { drawn = fetch_words(ivec2(gl_FragCoord.xy) - shift, true); }
