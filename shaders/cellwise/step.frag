#version 330 core
// One phase of a cell model, or its start.
// Variant: PHASE=start FIRST_PHASE=1 PLANE=1

#include "cellwise/given.glsl"

#ifndef PHASE
#define PHASE update
#endif

layout(location = 0) out uvec4 drawn[CELL_LAYERS];

void PHASE(inout Cell me);

void main() {
    go_to(ivec2(gl_FragCoord.xy));
    Words before = fetch_words(place, true);
    Cell me = as_cell(before);
    PHASE(me);
    if (cut_line != 0u) me = as_cell(before);  // so that an endless loop spoils nothing
    drawn = as_words(me, cut_line != 0u ? cut_line : cut_in(before));
}

#include "cellwise/names.glsl"
#include "cellwise/code.glsl"
