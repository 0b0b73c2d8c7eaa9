#version 330 core
// Phase 4, RED cluster movement: each elected block shifts whole, and destroys what was ahead.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/elected.glsl"

void prepare() { load_elected(); }

uint act(ivec2 p) {
    uint ballot;
    ivec2 offset;
    bool near = near_elected(p, ballot, offset);
    int heading = get(ballot, HEADING);
    if ((heading & 2) != 0) offset = offset.yx;  // now x runs along the block's axis
    int along = heading < 4 ? offset.x : -offset.x;
    uint follower = add(ahead(grid, p, opposite(heading), EMPTY), ENERGY, -get(ballot, COST));

    if (!near || abs(offset.y) > 1 || along < -1) return cell(p);
    if (along == -1) return EMPTY;
    return holds(p, WHITE) ? note_event(TRAMPLED, follower) : follower;
}
