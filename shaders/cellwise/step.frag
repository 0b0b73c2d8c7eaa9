#version 330 core
// One phase of a cell model, or its start.
// Variant: PHASE=start

#include "cellwise/given.glsl"

#ifndef PHASE
#define PHASE update
#endif

layout(location = 0) out uvec4 drawn[CELL_LAYERS];

void PHASE(inout Cell me);

void main() {
    place = ivec2(gl_FragCoord.xy);
    Cell me = fetch_cell(place, true);
    PHASE(me);
    drawn = pack_cell(me);
}

#include "cellwise/names.glsl"
#include "cellwise/code.glsl"
