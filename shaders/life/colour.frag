#version 330 core
// Life's colours.
// Variant: FADING=1
#include "view/sample.glsl"
#include "life/ages.glsl"

uniform usampler2D cells;
uniform bool background;
uniform bool calm;  // draw the background as empty, so that B0 rules do not strobe

vec4 sum_inks(ivec2 first, ivec2 end) {
    ivec2 first_tile = tile_of(first), last_tile = tile_of(end - 1);
    uint alive = 0u, fading = 0u, total_age = 0u;
    for (int y = first_tile.y; y <= last_tile.y; y++) {
        for (int x = first_tile.x; x <= last_tile.x; x++) {
            ivec2 tile = ivec2(x, y);
            uvec4 inside = box_mask(tile, first, end);
            alive += count_bits((fetch_tile(cells, tile) ^ (calm && background ? ALL : 0u)) & inside);
#ifdef FADING
            uvec4 age[8] = ages_in(tile);
            fading += count_bits(dying(age) & inside);
            for (int bit = 0; bit < 8; bit++) total_age += count_bits(age[bit] & inside) << bit;
#endif
        }
    }
    vec4 sum = float(alive) * vec4(ink_high, 1.0);
#ifdef FADING
    float along = (float(total_age) / float(max(fading, 1u)) - 1.0) / float(max(states - 3, 1));
    sum += float(fading) * vec4(mix(ink_middle, ink_low, along), 1.0);
#endif
    return sum;
}
