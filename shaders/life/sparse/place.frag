#version 330 core
// Fills each region of the staging atlas with how far its cells are from their own place, for walls.glsl.
#include "lib/piece.glsl"

out uvec4 drawn;

void main() { drawn = uvec4(extra); }
