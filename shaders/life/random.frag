#version 330 core
// Fills a grid with a soup.
#include "life/soup.glsl"

out uvec4 drawn;

void main() { drawn = soup_from(this_tile() * TILE); }
