// A seeded soup.
#include "lib/dice.glsl"
#include "life/tiles.glsl"

uniform uvec2 key;
uniform uint density;

// The tile whose first cell is `corner`.
uvec4 soup_from(ivec2 corner) {
    uint rows[8];
    for (int y = 0; y < 8; y++) rows[y] = roll_row(key, corner.y + y);

    uvec4 tile = uvec4(0u);
    for (int x = 0; x < 16; x++) {
        uint column = roll_column(key, corner.x + x);
        for (int y = 0; y < 8; y++) tile |= only_row(uint(chance(roll(column, rows[y]), density)) << x, y);
    }
    return tile;
}
