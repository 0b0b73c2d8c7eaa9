#version 330 core
// One phase of a model file, its start, or one of its brushes.
// Variant: BRUSH=stir SHADERTOY=1
// Variant: PHASE=start FIRST_PHASE=1 PLANE=1 LOGS_FAULTS=1 LOGS_RESULT=1 LOWERS_LIMIT=1 MAY_RUN_LONG=1

#include "cellwise/given.glsl"
#include "cellwise/fault_log.glsl"

#ifndef PHASE
#define PHASE update
#endif
#ifndef LOGS_FAULTS
#define LOGS_FAULTS 0  // 1 if the layer after the cells' is the fault log
#endif

layout(location = 0) out uvec4 drawn[CELL_LAYERS + LOGS_FAULTS];

#ifdef BRUSH
#include "cellwise/stroke.glsl"
void BRUSH(inout Cell me, Stroke stroke);
#else
void PHASE(inout Cell me);
#endif

void no_phase(inout Cell me) {}

void main() {
    go_to(ivec2(gl_FragCoord.xy));
    Words before = fetch_words(place, true);
    Cell me = as_cell(before);
    zero_globals();
#ifdef BRUSH
    float weight = stroke_weight();
    if (weight > 0.0) BRUSH(me, Stroke(weight, stroke_motion));
#else
    PHASE(me);
#endif
    uint cut = loop_cut();
    if (cut != 0u) me = as_cell(before);  // so that an endless loop spoils nothing
    Words after = as_words(me, cut != 0u ? cut : cut_in(before));
#if LOGS_FAULTS
    uint entry = log_entry_of(ivec2(gl_FragCoord.xy), before);
    if (LOGS_RESULT == 1) entry = next_entry(entry, after, 1u);
    drawn = uvec4[CELL_LAYERS + 1](EACH_LAYER(after), uvec4(entry));
#else
    drawn = after;
#endif
}

#include "cellwise/names.glsl"
#include "cellwise/code.glsl"
