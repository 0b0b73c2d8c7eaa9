// Cells' states as plain binary numbers, bit-sliced. They are stored as a bit plane of live cells, and ages; see ages.glsl.
#include "life/lib/ages.glsl"

uniform usampler2D cells;

uvec4[8] states_in(ivec2 tile) {
    uvec4 state[8] = ages_in(tile);
#ifdef MARKS
    for (int bit = 4; bit > 0; bit--) state[bit] = state[bit - 1];
    state[0] = fetch_tile(cells, tile);
#else
    // The age plus one, unless the cell is empty.
    uvec4 carry = fetch_tile(cells, tile) | dying(state);
    for (int bit = 0; bit < 8; bit++) {
        state[bit] ^= carry;
        carry &= ~state[bit];
    }
#endif
    return state;
}

uvec4 in_state(uvec4 state[8], uint wanted) {
    uvec4 differs = uvec4(0u);
    for (int bit = 0; bit < 8; bit++) differs |= state[bit] ^ spread(wanted, bit);
    return ~differs;
}
