#version 330 core
// Fills pages with a soup of `grid_size`. extra.xy leads from a cell's place in the store to its place in the soup.
#include "lib/piece.glsl"
#include "life/edit/soup.glsl"

uniform bool inverted;  // pages hold the cells that differ from the background
out uvec4 drawn;

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * TILE + extra.xy;
    drawn = (soup_from(corner) ^ (inverted ? ALL : 0u)) & box_mask(ivec2(0), -corner, grid_size - corner);
}
