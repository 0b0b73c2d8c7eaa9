#version 330 core
// Phase 11, neutral conversion: a NEUTRAL joins the side that surrounds it.
// Variant: EDGE=1
#include "revolution/lib/act.glsl"

uniform uvec2 key_convert;

void prepare() {}

uint act(ivec2 p) {
    int red = neighbours(p, RED), white = neighbours(p, WHITE);
    bool deciding = chance_at(key_convert, p, convert_chance) && holds(p, NEUTRAL);
    bool assimilated = deciding && red >= red_to_convert && red > white;
    bool radicalized = deciding && white >= white_to_convert && white > red;
    return assimilated || radicalized ? note_event(CONVERTED, newborn(assimilated ? RED : WHITE)) : cell(p);
}
