#version 330 core

#include "cellwise/cell.glsl"

layout(location = 0) out uvec4 drawn[CELL_LAYERS];

void main() { drawn = pack_cell(fetch_cell(ivec2(gl_FragCoord.xy), true)); }
