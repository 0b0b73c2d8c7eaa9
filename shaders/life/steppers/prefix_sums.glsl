// A *prefix sum* counts the live cells in each column of some tiles that lie above one another, modulo 256.
// It is stored like a tile, with bit k of all sixteen counts where row k would be.
//
// prefix_sums.frag stores, for each tile, the prefix sum from the top of its *segment* of 32 tiles down to itself.
// Any run of up to 32 tiles is then three fetches away, however long it is.
#include "life/lib/tiles.glsl"

const int SEGMENT = 32;

// Bits 0 to 3 and 4 to 7 of a count for each column.
struct PrefixSum { uvec4 low, high; };

uvec4 add_four_bits(uvec4 a, uvec4 b, inout uint carry) {
    uvec4 sum;
    for (int bit = 0; bit < 4; bit++) {
        sum[bit] = a[bit] ^ b[bit] ^ carry;
        carry = (a[bit] & b[bit]) | (carry & (a[bit] ^ b[bit]));
    }
    return sum;
}

// Each column of `carry` adds one more.
PrefixSum added(PrefixSum a, PrefixSum b, uint carry) {
    uvec4 low = add_four_bits(a.low, b.low, carry);
    return PrefixSum(low, add_four_bits(a.high, b.high, carry));
}
