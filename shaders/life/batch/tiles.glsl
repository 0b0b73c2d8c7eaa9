// A *sheet* holds many worlds in one texture, as tiles of 32 x 32 cells in any order.
// src/ferment/models/life/batch/ lays it out.
//
// A word is a row of a tile, with its leftmost cell in the lowest bit. A texel is four rows, and a tile is eight
// texels side by side. Plane k holds bit k of every cell's state. Under B0, live cells are stored as they differ
// from empty space.
#include "lib/bits.glsl"

const int TEXELS = 8;  // of a tile

#ifndef PLANES
#define PLANES 1
#endif
uniform usampler2D plane0, plane1, plane2, plane3, plane4, plane5, plane6, plane7;

uvec4 fetch_plane(usampler2D plane, int bit, ivec2 texel) {
    return bit < PLANES ? texelFetch(plane, texel, 0) : uvec4(0u);
}

uvec4[8] states_at(ivec2 texel) {
    return uvec4[8](fetch_plane(plane0, 0, texel), fetch_plane(plane1, 1, texel), fetch_plane(plane2, 2, texel),
                    fetch_plane(plane3, 3, texel), fetch_plane(plane4, 4, texel), fetch_plane(plane5, 5, texel),
                    fetch_plane(plane6, 6, texel), fetch_plane(plane7, 7, texel));
}

uvec4 dying(uvec4 state[8]) { return state[1] | state[2] | state[3] | state[4] | state[5] | state[6] | state[7]; }
