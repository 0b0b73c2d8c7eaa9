#version 330 core
// A seeded soup.
#include "lib/dice.glsl"
#include "life/tiles.glsl"

uniform uvec2 key;
uniform uint density;
out uvec4 drawn;

void main() {
    ivec2 corner = this_tile() * TILE;
    uint rows[8];
    for (int y = 0; y < 8; y++) rows[y] = roll_row(key, corner.y + y);

    drawn = uvec4(0u);
    for (int x = 0; x < 16; x++) {
        uint column = roll_column(key, corner.x + x);
        for (int y = 0; y < 8; y++) drawn |= only_row(uint(chance(roll(column, rows[y]), density)) << x, y);
    }
}
