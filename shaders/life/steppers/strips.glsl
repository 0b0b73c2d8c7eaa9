// How a piece of the grid is laid out in a buffer for strips.comp. src/ferment/models/life/gpu/steppers/strips.py runs it.
//
// An *element* is 128 cells of one row, interleaved over four words: bit b of word w is its cell 4 b + w. So only two of
// the eight words of west and east neighbours need a shift. Elements overlap by eight cells, which are the lowest and
// the highest bit of each word. Those are its halo: they go wrong as it is stepped, and are taken from its neighbours.
//
//      element 0    hhhh########  ...  ########hhhh
//      element 1                           hhhh########  ...  ########hhhh
//                   |<------- 120 cells --->|
#define COMPUTE_SHADER
#include "life/lib/tiles.glsl"

layout(local_size_x = 64) in;  // LANES, in src/ferment/gl/shading/programs.py

const int OWN_CELLS = 120;

uniform int elements_across;
uniform int plane_elements;  // from one bit plane to the next

// The invocations are numbered along the rows, so that none is idle however narrow the piece is.
ivec2 invocation() {
    int number = int(gl_GlobalInvocationID.x);
    return ivec2(number % elements_across, number / elements_across);
}

// A spare row lies above the first, so that every element has one before it.
int element_at(int column, int row) { return (row + 1) * elements_across + column; }

uvec4 with_halo(uvec4 before, uvec4 element, uvec4 after) {
    return pick(uvec4(0x7ffffffeu), element, pick(uvec4(1u), before >> 30, after << 30));
}

// Exchanges the bits that `mask` marks with those `distance` higher.
uvec4 swap_bits(uvec4 words, uint mask, int distance) {
    uvec4 differing = (words ^ (words >> distance)) & mask;
    return words ^ differing ^ (differing << distance);
}

// Moves bit 4 b + w of each half word to 4 w + b. It is its own inverse.
uvec4 transpose_halves(uvec4 words) { return swap_bits(swap_bits(words, 0x0a0a0a0au, 3), 0x00cc00ccu, 6); }

// Moves nibble n of words[t] to nibble t of words[n]. It is its own inverse.
void transpose_nibbles(inout uvec4 words[8]) {
    const uint LOWER[3] = uint[3](0x0f0f0f0fu, 0x00ff00ffu, 0x0000ffffu);
    for (int level = 0; level < 3; level++) {
        int apart = 1 << level;
        for (int t = 0; t < 8; t++) {
            if ((t & apart) != 0) continue;
            uvec4 differing = ((words[t] >> 4 * apart) ^ words[t | apart]) & LOWER[level];
            words[t | apart] ^= differing;
            words[t] ^= differing << 4 * apart;
        }
    }
}
