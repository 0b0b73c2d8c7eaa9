#version 330 core
// Phase 4, RED cluster movement: a legitimate RED that has watched a WHITE for long enough picks one.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/claim.glsl"
#include "revolution/lib/counters.glsl"

uniform uvec2 key_strike_target, key_strike_priority;

uint plan(ivec2 p) {
    uint whites = neighbour_set(p, WHITE);
    bool watching = legitimate(p) && whites != 0u;
    int wait = int(wide_down(wide_product(uint(reaction), FULL - stress()), 30));
    bool ready = get(add(cell(p), ALERT, 1), ALERT) > wait && get(cell(p), ENERGY) >= strike_cost;
    int target = random_direction(whites, roll_at(key_strike_target, p));
    return set(claim(watching && ready, target, roll_at(key_strike_priority, p)), NOTE, int(watching));
}
