#version 330 core
// Phase 4, RED cluster movement: a core that has a goal, a clear way and the energy stands for election.
// Variant: EDGE=1
#include "revolution/lib/plan.glsl"
#include "revolution/lib/ballot.glsl"
#include "revolution/lib/surveyed.glsl"

uniform uvec2 key_advance, key_advance_coin, key_advance_priority;

uint plan(ivec2 p) {
    int distress = surveyed(p, DISTRESS_HEADING);
    int goal = distress != NO_DIRECTION ? distress : surveyed(p, WHITE_HEADING);
    int turn = chance_at(key_advance_coin, p, 0x8000u) ? 1 : 7;
    int heading = (goal & 1) == 1 ? (goal + turn) & 7 : goal;

    bool clear = heading != NO_DIRECTION;
    int cost = move_cost;
    for (int side = -1; side <= 1; side++) {
        uint front = EMPTY;
        for (int d = 0; d < 8; d += 2) {
            front = d == heading ? cell(p + 2 * DIRECTIONS[d] + side * DIRECTIONS[d].yx) : front;
        }
        clear = clear && !is(front, RED) && !is(front, WALL);
        cost += is(front, EMPTY) ? 0 : trample_cost;
    }
    bool considers = chance_at(key_advance, p, move_chance);
    bool candidate = core(p) && considers && clear && get(cell(p), ENERGY) >= cost;
    return ballot_of(candidate, roll_at(key_advance_priority, p), heading, cost);
}
