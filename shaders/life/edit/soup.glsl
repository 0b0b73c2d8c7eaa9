// A seeded soup.
#include "lib/hash_rng.glsl"
#include "life/lib/tiles.glsl"

uniform uvec2 key;
uniform uint density;

#ifdef LIVE_STATES
uniform int bit_plane;  // 0 for the cells in state 1, and then the bits of the others' ages

uint soup_bit(uint rolled) {
    uint age = ((rolled & 0xffffu) * uint(LIVE_STATES)) >> 16;
    return uint(chance(rolled, density)) & (((age << 1) | uint(age == 0u)) >> bit_plane);
}
#else
uint soup_bit(uint rolled) { return uint(chance(rolled, density)); }
#endif

// The tile whose first cell is `corner`.
uvec4 soup_from(ivec2 corner) {
    uint rows[8];
    for (int y = 0; y < 8; y++) rows[y] = roll_row(key, corner.y + y);

    uvec4 tile = uvec4(0u);
    for (int x = 0; x < 16; x++) {
        uint column = roll_column(key, corner.x + x);
        for (int y = 0; y < 8; y++) tile |= only_row(soup_bit(roll(column, rows[y])) << x, y);
    }
    return tile;
}
