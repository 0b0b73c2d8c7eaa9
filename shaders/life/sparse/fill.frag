#version 330 core
// Sets all the bits of some pages on or off.
#include "lib/bits.glsl"
#include "lib/piece.glsl"

uniform bool inverted;
out uvec4 drawn;

void main() { drawn = uvec4(inverted ? ALL : 0u); }
