#version 330 core
// Phase 6, structural collapse: a core with a crowd around its block stands for election.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/ballot.glsl"

uniform uvec2 key_collapse_priority;

uint plan(ivec2 p) {
    int crowd = 0;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) crowd += int(holds(p + ivec2(x, y), WHITE));
    }
    return ballot_of(core(p) && crowd >= collapse_ring, roll_at(key_collapse_priority, p), 0, 0);
}
