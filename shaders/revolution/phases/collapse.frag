#version 330 core
// Phase 6, structural collapse: an elected block loses its energy, and its cell at offset d swaps with 2d.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/elected.glsl"

void prepare() { load_elected(); }

uint act(ivec2 p) {
    uint ballot;
    ivec2 offset;
    bool near = near_elected(p, ballot, offset);
    int outward = direction_of(sign(offset));
    bool inner = max(abs(offset.x), abs(offset.y)) < 2;
    uint partner = ahead(grid, p, inner ? outward : opposite(outward), WALL);
    uint drained = set(cell(p), ENERGY, 0);

    if (!near) return cell(p);
    if (offset == ivec2(0)) return note_event(COLLAPSED, drained);
    if (inner) return is(partner, WALL) ? drained : partner;
    return offset == 2 * sign(offset) ? set(partner, ENERGY, 0) : cell(p);
}
