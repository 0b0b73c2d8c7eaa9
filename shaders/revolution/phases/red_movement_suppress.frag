#version 330 core
// Phase 4, RED cluster movement: the strikes land.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/claimed.glsl"

void prepare() { load_claims(); }

uint act(ivec2 p) {
    bool struck = taken(p), strikes = won(p), watching = get(at(claims, p), NOTE) == 1;
    if (struck) return note_event(SUPPRESSED, EMPTY);
    if (strikes) return set(add(cell(p), ENERGY, -strike_cost), ALERT, 0);
    return watching ? add(cell(p), ALERT, 1) : set(cell(p), ALERT, 0);
}
