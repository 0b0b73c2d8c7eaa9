#version 330 core
// Phase 10, RED rebuilding: finds the gaps, the EMPTY places in any 3 x 3 square with enough RED.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"

uint plan(ivec2 p) { return uint(densest_square(p) >= rebuild_threshold && holds(p, EMPTY)); }
