#version 330 core
// Phase 3, legitimacy: legitimate RED is refreshed, and loose RED decays.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"

void prepare() {}

uint act(ivec2 p) {
    uint red = cell(p);
    int decay = neighbours(p, RED) < 2 ? isolated_decay : 1;
    if (legitimate(p)) {
        red = set(set(red, TIMER, legitimacy), SPENT, 0);
        return set(red, ENERGY, min(get(red, ENERGY) + regen, max_energy));
    }
    if (!is(red, RED)) return cell(p);
    return get(red, TIMER) > decay ? add(red, TIMER, -decay) : note_event(DECAYED, EMPTY);
}
