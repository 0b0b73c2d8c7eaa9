#version 330 core
// Life's colours.
#include "view/sample.glsl"
#include "life/tiles.glsl"

uniform usampler2D cells;
uniform bool background;
uniform bool calm;  // draw the background as empty, so that B0 rules do not strobe

vec4 sum_inks(ivec2 first, ivec2 end) {
    ivec2 first_tile = tile_of(first), last_tile = tile_of(end - 1);
    uint count = 0u;
    for (int y = first_tile.y; y <= last_tile.y; y++) {
        for (int x = first_tile.x; x <= last_tile.x; x++) {
            uvec4 alive = fetch_tile(cells, ivec2(x, y)) ^ (calm && background ? ALL : 0u);
            count += count_bits(alive & box_mask(ivec2(x, y), first, end));
        }
    }
    return float(count) * vec4(ink_live, 1.0);
}
