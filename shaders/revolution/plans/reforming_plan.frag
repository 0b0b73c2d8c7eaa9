#version 330 core
// Phase 7, RED reforming: a loose RED claims a step toward other RED if it gains company by it.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/claim.glsl"
#include "revolution/lib/surveyed.glsl"

uniform uvec2 key_reform_priority;

uint plan(ivec2 p) {
    int step = surveyed(p, TOWARD_RED), company = neighbours(p, RED);
    bool better = neighbours_ahead(p, step, RED) - 1 > company || company == 0;
    bool free = is(ahead(grid, p, step, WALL), EMPTY);
    return claim(loose(p) && free && better, step, roll_at(key_reform_priority, p));
}
