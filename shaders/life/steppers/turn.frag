#version 330 core
// Turns a piece of the grid by 45 degrees, which makes a diamond a square of the same range.
//
// Cell (x, y) of the piece goes to (x + y, y - x + its width). Every other place stays empty, as on a chessboard.
#include "life/lib/unaligned.glsl"

uniform usampler2D cells;
uniform ivec4 piece;  // in cells: x, y, width, height
out uvec4 drawn;

void main() {
    ivec2 turned = this_tile() * TILE;
    ivec2 corner = piece.xy + ivec2(turned.x - turned.y + piece.z, turned.x + turned.y - piece.z) / 2 - ivec2(3, 0);
    corner = clamp(corner, -HALO * TILE, (textureSize(cells, 0) - HALO) * TILE - 17);  // none so far out counts
    uvec4 upper = cells_from(cells, corner), lower = cells_from(cells, corner + ivec2(0, 8));

    drawn = uvec4(0u);
    for (int row = 0; row < TILE.y; row++) {
        uint bits = 0u;
        for (int n = 0; n < 8; n++) {
            int x = 3 + n - row / 2, y = n + (row + 1) / 2;
            bits |= (row_of(y < 8 ? upper : lower, y & 7) >> x & 1u) << (2 * n + (row & 1));
        }
        drawn[row & 3] |= bits << (4 * (row & 4));
    }
}
