#version 330 core
// Phase 10, RED rebuilding: a RED is born in each claimed gap, and the winner pays.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/claimed.glsl"

void prepare() { load_claims(); }

uint act(ivec2 p) {
    uint staying = won(p) ? add(cell(p), ENERGY, -rebuild_cost) : cell(p);
    return taken(p) ? note_event(REBUILT, newborn(RED)) : staying;
}
