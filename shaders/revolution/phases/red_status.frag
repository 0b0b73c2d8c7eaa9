#version 330 core
// Phase 1, survey, first of three passes: the RED status, or who is legitimate and who in distress. The colours use it too.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"

uint plan(ivec2 p) {
    bool distressed = loose(p) && get(cell(p), SIEGE) > 0;
    return set(set(uint(get(cell(p), KIND)), LEGITIMATE, int(legitimate(p))), DISTRESSED, int(distressed));
}
