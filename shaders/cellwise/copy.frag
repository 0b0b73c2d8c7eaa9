#version 330 core

#include "cellwise/stored.glsl"

layout(location = 0) out uvec4 drawn[CELL_LAYERS];

void main() { drawn = fetch_words(ivec2(gl_FragCoord.xy), true); }
