#version 330 core
// Phase 8, RED counter-attack: a loose RED with company, that has not killed yet, picks a WHITE.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/claim.glsl"

uniform uvec2 key_counter, key_counter_target, key_counter_priority;

uint plan(ivec2 p) {
    bool able = loose(p) && neighbours(p, RED) > 0 && get(cell(p), SPENT) == 0;
    int target = random_direction(neighbour_set(p, WHITE), roll_at(key_counter_target, p));
    return claim(chance_at(key_counter, p, counter_chance) && able, target, roll_at(key_counter_priority, p));
}
