#version 330 core
// Phase 10, RED rebuilding: a RED with energy to spare picks a neighbouring gap.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/claim.glsl"

uniform usampler2D chosen;  // the gaps
uniform uvec2 key_rebuild, key_rebuild_target, key_rebuild_priority;

uint plan(ivec2 p) {
    Nearby gaps = load_nearby(chosen, 0u);
    uint beside = 0u;
    for (int d = 0; d < 8; d++) beside |= at(gaps, p + DIRECTIONS[d]) << d;
    bool able = holds(p, RED) && get(cell(p), ENERGY) >= rebuild_cost;
    int target = random_direction(beside, roll_at(key_rebuild_target, p));
    return claim(chance_at(key_rebuild, p, rebuild_chance) && able, target, roll_at(key_rebuild_priority, p));
}
