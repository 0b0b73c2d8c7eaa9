#version 330 core
// Phase 10, RED rebuilding: marks the gaps, the EMPTY places in any 3 x 3 window with enough RED.
// Variant: RIM=1
#include "revolution/lib/plan.glsl"

uint plan(ivec2 p) { return uint(densest_window(p) >= rebuild_threshold && holds(p, EMPTY)); }
