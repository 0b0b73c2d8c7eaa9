// Life's colours.
#include "life/ages.glsl"
#include "view/palette.glsl"

uniform usampler2D cells;

// As view/sample.glsl describes it. If `inverted`, the cells that are stored as dead are drawn.
vec4 sum_life_inks(ivec2 first, ivec2 end, bool inverted) {
    ivec2 first_tile = tile_of(first), last_tile = tile_of(end - 1);
    uint alive = 0u, fading = 0u, total_age = 0u;
    for (int y = first_tile.y; y <= last_tile.y; y++) {
        for (int x = first_tile.x; x <= last_tile.x; x++) {
            ivec2 tile = ivec2(x, y);
            uvec4 inside = box_mask(tile, first, end);
            alive += count_bits((fetch_tile(cells, tile) ^ (inverted ? ALL : 0u)) & inside);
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
