#version 330 core
// Colours a torus or a plane.
// Variant: FADING=1
// Variant: FADING=1 KINDS=1
// Variant: FADING=1 KINDS=1 MARKS=1
#include "view/sample.glsl"
#include "life/read/inks.glsl"

uniform bool background;
uniform bool calm;  // draw the background as empty, so that B0 rules do not strobe

vec4 sum_inks(ivec2 first, ivec2 end) { return sum_life_inks(first, end, calm && background); }
