#version 330 core
// Phase 8, RED counter-attack: one cell, one kill.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/claimed.glsl"

void prepare() { load_claims(); }

uint act(ivec2 p) {
    uint survivor = won(p) ? set(cell(p), SPENT, 1) : cell(p);
    return taken(p) ? note_event(COUNTERED, EMPTY) : survivor;
}
