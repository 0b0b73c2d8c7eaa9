#version 330 core
// Fills a grid with a soup.
// Variant: LIVE_STATES=3
#include "life/edit/soup.glsl"

out uvec4 drawn;

void main() { drawn = soup_from(this_tile() * TILE); }
