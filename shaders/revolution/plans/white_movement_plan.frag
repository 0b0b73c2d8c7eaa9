#version 330 core
// Phase 2, WHITE movement: each WHITE picks a step. The bold hold their ground; the afraid keep away.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/claim.glsl"
#include "revolution/lib/surveyed.glsl"

uniform uvec2 key_wander, key_wander_direction, key_move_priority;

uint plan(ivec2 p) {
    bool bold = surveyed(p, BOLD) == 1, near_red = neighbours(p, RED) > 0;
    bool impatient = get(add(cell(p), IDLE, 1), IDLE) > patience;
    int toward_red = surveyed(p, TOWARD_RED);
    bool wanders = chance_at(key_wander, p, wander) && toward_red == NO_DIRECTION;
    int step = impatient || wanders ? int(roll_at(key_wander_direction, p) >> 29) : toward_red;

    bool safe = neighbours_ahead(p, step, RED) == 0;
    bool allowed = is(ahead(grid, p, step, WALL), EMPTY) && (bold || safe);
    return claim(holds(p, WHITE) && !(bold && near_red) && allowed, step, roll_at(key_move_priority, p));
}
