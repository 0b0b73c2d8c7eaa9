#version 330 core
// Larger than Life with any neighbourhood and any weights: one generation of one tile.
//
// Each neighbour is a *term*. The tile's worth of cells that lies at its offset is added to the bit-sliced total,
// times its weight. Negative weights are added in two's complement, to a start that keeps every total above zero.
//
// Variant: FADING=1 TOTAL_BITS=24 SHARES=1 PLANE=1 PLACED=1
#ifndef TOTAL_BITS
#define TOTAL_BITS 8
#endif
uniform int interval_count;
#include "life/lib/intervals.glsl"
#include "life/lib/unaligned.glsl"

uniform usampler2D cells;
uniform usampler2D terms;  // dx, dy and the weight
uniform int term_count;
uniform uint start;
out uvec4 drawn;

// Spelt out, as a driver may not unroll so long a loop, and llvmpipe cuts loops short after 65,535 turns in all.
#define FOUR_BITS(first, do_bit) do_bit(first); do_bit(first + 1); do_bit(first + 2); do_bit(first + 3);
#define ADD_BIT(bit) add_bit(total[min(bit, TOTAL_BITS - 1)], counted & spread(weight, bit), carry, bit < TOTAL_BITS)

void add_bit(inout uvec4 digit, uvec4 term, inout uvec4 carry, bool exists) {
    uvec4 sum = digit ^ term ^ carry;
    carry = majority(digit, term, carry);
    if (exists) digit = sum;
}

void add_terms(usampler2D plane, int doublings) {
    for (int n = 0; n < term_count; n++) {
        ivec4 term = ivec4(texelFetch(terms, ivec2(n & 255, n >> 8), 0));
        uvec4 counted = cells_from(plane, this_tile() * TILE + term.xy), carry = uvec4(0u);
        uint weight = uint(term.z) << doublings;
        FOUR_BITS(0, ADD_BIT) FOUR_BITS(4, ADD_BIT) FOUR_BITS(8, ADD_BIT)
        FOUR_BITS(12, ADD_BIT) FOUR_BITS(16, ADD_BIT) FOUR_BITS(20, ADD_BIT)
    }
}

uniform usampler2D share0, share1, share2, share3;  // from shares.frag, if states have weights

void main() {
    for (int bit = 0; bit < TOTAL_BITS; bit++) total[bit] = uvec4(spread(start, bit));
#ifdef SHARES
    add_terms(share0, 0);
    add_terms(share1, 1);
    add_terms(share2, 2);
    add_terms(share3, 3);
#else
    add_terms(cells, 0);
#endif
    drawn = next_alive(fetch_tile(cells, this_tile()));
}
