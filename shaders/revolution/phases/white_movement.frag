#version 330 core
// Phase 2, WHITE movement: the winners move, and the rest wait a step longer.
// Variant: EDGE=1 TWICE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/claimed.glsl"

void prepare() { load_claims(); }

uint act(ivec2 p) {
    bool arrives = taken(p), leaves = won(p);
    if (arrives) return WHITE;  // with `idle` at 0
    if (leaves) return EMPTY;
    return holds(p, WHITE) ? add(cell(p), IDLE, 1) : cell(p);
}
