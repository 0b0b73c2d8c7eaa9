// A *batch atlas* holds many worlds in one texture, as tiles of 32 x 32 cells in any order.
// src/ferment/models/life/batch/ lays it out.
//
// A word is a row of a tile, with its leftmost cell in the lowest bit. A texel is four rows, and a tile is eight
// texels side by side. Bit plane k holds bit k of every cell's state. Under B0, live cells are stored as they differ
// from empty space.
#include "lib/bits.glsl"

const int TEXELS = 8;  // of a tile

#ifndef BIT_PLANES
#define BIT_PLANES 1
#endif
uniform usampler2D bit_plane0, bit_plane1, bit_plane2, bit_plane3, bit_plane4, bit_plane5, bit_plane6, bit_plane7;

uvec4 fetch_bits(usampler2D bit_plane, int bit, ivec2 texel) {
    return bit < BIT_PLANES ? texelFetch(bit_plane, texel, 0) : uvec4(0u);
}

uvec4[8] states_at(ivec2 texel) {
    return uvec4[8](
        fetch_bits(bit_plane0, 0, texel), fetch_bits(bit_plane1, 1, texel), fetch_bits(bit_plane2, 2, texel),
        fetch_bits(bit_plane3, 3, texel), fetch_bits(bit_plane4, 4, texel), fetch_bits(bit_plane5, 5, texel),
        fetch_bits(bit_plane6, 6, texel), fetch_bits(bit_plane7, 7, texel));
}

uvec4 dying(uvec4 state[8]) { return state[1] | state[2] | state[3] | state[4] | state[5] | state[6] | state[7]; }
