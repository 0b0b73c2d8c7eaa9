// How a large grid is stored while src/ferment/models/life/gpu/steppers/wide_blocks.py steps it.
//
// A *wide block* is 3 x 2 tiles, or 48 x 16 cells: one texel in each of six layers. Blocks are numbered row by row,
// and lie in their textures in that order, whatever the textures' width.
//
// A block's tiles are *interleaved*. Even and odd columns have words of their own, so that half of all neighbours
// lie on the same bit, and need no shift. Byte n of each word is of rows 2n and 2n + 1:
//
//                   even columns   odd columns
//     upper row         .x             .y
//     lower row         .z             .w
#include "life/lib/tiles.glsl"

const ivec2 BLOCK = ivec2(3, 2);  // in tiles

uniform usampler2D layer0, layer1, layer2, layer3, layer4, layer5;
uniform int blocks_across;  // the piece of the grid that is being stepped
uniform int width_bits;    // their textures are 2^width_bits wide

int this_block() { return int(gl_FragCoord.x) + (int(gl_FragCoord.y) << width_bits); }

// In tiles, from the first block's.
ivec2 block_corner(int block) { return ivec2(block % blocks_across, block / blocks_across) * BLOCK; }

uvec4 fetch_block(usampler2D layer, int block) {
    return texelFetch(layer, ivec2(block & ((1 << width_bits) - 1), block >> width_bits), 0);
}

// The even bits of each half of a word, closed up into its low byte. And the way back.
uvec4 closed_up(uvec4 v) {
    v &= 0x55555555u;
    v = (v | v >> 1) & 0x33333333u;
    v = (v | v >> 2) & 0x0f0f0f0fu;
    return (v | v >> 4) & 0x00ff00ffu;
}

uvec4 spaced_out(uvec4 v) {
    v &= 0x00ff00ffu;
    v = (v | v << 4) & 0x0f0f0f0fu;
    v = (v | v << 2) & 0x33333333u;
    return (v | v << 1) & 0x55555555u;
}

uvec4 interleaved(uvec4 tile) {
    const uvec4 parity = uvec4(0, 1, 0, 1);
    return closed_up(tile.xxyy >> parity) | closed_up(tile.zzww >> parity) << 8;
}

uvec4 deinterleaved(uvec4 tile) {
    const uvec4 byte = uvec4(0, 0, 8, 8);
    return spaced_out(tile.xzxz >> byte) | spaced_out(tile.ywyw >> byte) << 1;
}
