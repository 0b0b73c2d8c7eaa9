#version 330 core
// Phase 11, neutral conversion: a NEUTRAL joins the side that surrounds it.
// Variant: RIM=1
#include "revolution/lib/act.glsl"

uniform uvec2 draw_convert;

void prepare() {}

uint act(ivec2 p) {
    int red = neighbours(p, RED), white = neighbours(p, WHITE);
    bool deciding = chance_at(draw_convert, p, convert_chance) && holds(p, NEUTRAL);
    bool assimilated = deciding && red >= red_to_convert && red > white;
    bool radicalized = deciding && white >= white_to_convert && white > red;
    return assimilated || radicalized ? happen(CONVERTED, newborn(assimilated ? RED : WHITE)) : cell(p);
}
