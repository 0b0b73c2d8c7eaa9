// Life's colours.
#include "life/lib/states.glsl"
#include "view/palette.glsl"

#ifdef KINDS
// Each state has a colour of its own.
uniform uvec4 state_inks[64];  // red, green, blue and a weight, a byte each
const int SAMPLED_STATES = 4;  // in a tile. Where it has more, these stand for the rest

vec4 ink_of(uint state) {
    vec4 ink = vec4((uvec4(state_inks[state >> 2][state & 3u]) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
    return vec4(ink.rgb, 1.0) * ink.a;
}

// One of the cells that are on.
uvec4 any_one(uvec4 marked) {
    uvec4 word = uvec4(notEqual(marked, uvec4(0u)));
    word &= ~uvec4(0u, word.x, word.x | word.y, word.x | word.y | word.z);
    return marked & (0u - marked) * word;
}

vec4 sum_tile_inks(ivec2 tile, uvec4 inside) {
    uvec4 state[8] = states_in(tile);
    uvec4 occupied = inside & ~in_state(state, 0u), left = occupied;
    vec4 sum = vec4(0.0);
    for (int turn = 0; turn < SAMPLED_STATES; turn++) {
        uvec4 cell = any_one(left);
        uint found = 0u;
        for (int bit = 0; bit < 8; bit++) found |= uint((state[bit] & cell) != uvec4(0u)) << bit;
        uvec4 alike = left & in_state(state, found);
        sum += float(count_bits(alike)) * ink_of(found);
        left &= ~alike;
    }
    return sum * float(count_bits(occupied)) / float(max(count_bits(occupied & ~left), 1u));
}
#endif

// As view/sample.glsl describes it. If `inverted`, the cells that are stored as dead are drawn.
vec4 sum_life_inks(ivec2 first, ivec2 end, bool inverted) {
    ivec2 first_tile = tile_of(first), last_tile = tile_of(end - 1);
    uint alive = 0u, fading = 0u, total_age = 0u;
    vec4 sum = vec4(0.0);
    for (int y = first_tile.y; y <= last_tile.y; y++) {
        for (int x = first_tile.x; x <= last_tile.x; x++) {
            ivec2 tile = ivec2(x, y);
            uvec4 inside = box_mask(tile, first, end);
#ifdef KINDS
            sum += sum_tile_inks(tile, inside);
#else
            alive += count_bits((fetch_tile(cells, tile) ^ (inverted ? ALL : 0u)) & inside);
#ifdef FADING
            uvec4 age[8] = ages_in(tile);
            fading += count_bits(dying(age) & inside);
            for (int bit = 0; bit < 8; bit++) total_age += count_bits(age[bit] & inside) << bit;
#endif
#endif
        }
    }
    sum += float(alive) * vec4(ink_high, 1.0);
#ifdef FADING
    float along = (float(total_age) / float(max(fading, 1u)) - 1.0) / float(max(states - 3, 1));
    sum += float(fading) * vec4(mix(ink_middle, ink_low, along), 1.0);
#endif
    return sum;
}
