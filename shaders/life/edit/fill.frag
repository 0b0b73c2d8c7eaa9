#version 330 core
// Sets all of a box's bits on or off, or with SOUP lays a soup there.
// Variant: SOUP=1
#include "life/edit/soup.glsl"

uniform usampler2D cells;
uniform ivec2 first, end;  // the box, in cells
uniform ivec2 soup_corner;
uniform bool inverted;
out uvec4 drawn;

void main() {
    uvec4 filling = uvec4(inverted ? ALL : 0u);
#ifdef SOUP
    filling ^= soup_from(this_tile() * TILE - soup_corner);
#endif
    drawn = pick(box_mask(this_tile(), first, end), filling, fetch_tile(cells, this_tile()));
}
