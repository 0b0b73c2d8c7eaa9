#version 330 core
// Phase 7, RED reforming: the winners move.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/claimed.glsl"

void prepare() { load_claims(); }

uint act(ivec2 p) {
    uint staying = won(p) ? EMPTY : cell(p), arriving = winner(grid, p);
    return taken(p) ? arriving : staying;
}
