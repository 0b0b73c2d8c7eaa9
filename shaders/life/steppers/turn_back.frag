#version 330 core
// Undoes turn.frag, once square.frag has stepped what it made. Walls and dying cells are heeded only here.
//
// Variant: FADING=1 PLANE=1 PLACED=1
#include "life/lib/ages.glsl"
#include "life/lib/walls.glsl"

uniform usampler2D turned;
uniform ivec4 piece;
out uvec4 drawn;

uvec4 rows[6];  // 24 turned rows of 24 places, four rows each

uint row_at(int y) {
    uint bits = 0u;
    for (int x = 0; x < TILE.x; x++) bits |= rows[(16 + y - x) >> 2][(y - x) & 3] >> y & 1u << x;
    return bits;
}

void main() {
    ivec2 corner = this_tile() * TILE - piece.xy;
    ivec2 first = ivec2(corner.x + corner.y, corner.y - corner.x + piece.z - 16);
    for (int down = 0; down < 3; down++) {
        uvec4 left = fetch_tile(turned, tile_of(first) + ivec2(0, down));
        uvec4 right = fetch_tile(turned, tile_of(first) + ivec2(1, down));
        rows[2 * down] = from_rows(left, right) >> (first.x & 8);
        rows[2 * down + 1] = from_rows(lower_rows(left), lower_rows(right)) >> (first.x & 8);
    }
    uvec4 next = from_rows(uvec4(row_at(0), row_at(1), row_at(2), row_at(3)),
                           uvec4(row_at(4), row_at(5), row_at(6), row_at(7)));
    drawn = pick(within_walls(), next & ~dying_in(this_tile()), uvec4(spread(backgrounds, 0)));
}
