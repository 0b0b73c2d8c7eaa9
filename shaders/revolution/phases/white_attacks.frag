#version 330 core
// Phase 5, WHITE attacks: supported WHITE lay siege, and RED under a long enough siege is eliminated.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"
#include "revolution/lib/surveyed.glsl"

Nearby surveys;

void prepare() { surveys = load_nearby(survey, 0u); }

int bold_white(ivec2 p) { return int(holds(p, WHITE)) & get(at(surveys, p), BOLD); }

int attacker(ivec2 p) {
    int support = 0;
    for (int d = 0; d < 8; d++) support += bold_white(p + DIRECTIONS[d]);
    return int(holds(p, WHITE)) & int(support >= supporters);
}

uint act(ivec2 p) {
    int around = 0;
    for (int d = 0; d < 8; d++) around += attacker(p + DIRECTIONS[d]);
    if (!holds(p, RED)) return cell(p);
    uint red = around >= attackers ? add(cell(p), SIEGE, 1) : set(cell(p), SIEGE, 0);
    return get(red, SIEGE) >= buildup ? note_event(OVERTHROWN, EMPTY) : red;
}
