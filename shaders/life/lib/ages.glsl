// Dying cells, under rules with more than two states. A cell in state s >= 2 has age s - 1, and bit k of
// every cell's age is in bit plane k. Live and empty cells have age 0.
#include "life/lib/tiles.glsl"

uvec4 dying(uvec4 age[8]) { return age[0] | age[1] | age[2] | age[3] | age[4] | age[5] | age[6] | age[7]; }

#ifdef FADING
uniform usampler2D age0, age1, age2, age3, age4, age5, age6, age7;
#ifdef AGE_PLANES
const int age_planes = AGE_PLANES, states = STATES;
#else
uniform int age_planes, states;
#endif

uvec4 age_bit(usampler2D plane, int bit, ivec2 tile) { return bit < age_planes ? fetch_tile(plane, tile) : uvec4(0u); }

uvec4[8] ages_in(ivec2 tile) {
    return uvec4[8](age_bit(age0, 0, tile), age_bit(age1, 1, tile), age_bit(age2, 2, tile), age_bit(age3, 3, tile),
                    age_bit(age4, 4, tile), age_bit(age5, 5, tile), age_bit(age6, 6, tile), age_bit(age7, 7, tile));
}

uvec4 dying_in(ivec2 tile) { return dying(ages_in(tile)); }

// Makes the marked cells one older. Those that are then too old for the rule are gone.
void add_to_ages(inout uvec4 age[8], uvec4 carry) {
    uvec4 gone = uvec4(ALL);  // age >= states - 1, worked out from the lowest bit up
    for (int bit = 0; bit < 8; bit++) {
        age[bit] ^= carry;
        carry &= ~age[bit];
        gone = majority(gone, age[bit], uvec4(~spread(uint(states - 1), bit)));
    }
    for (int bit = 0; bit < 8; bit++) age[bit] &= ~gone;
}
#else
uvec4[8] ages_in(ivec2 tile) {
    return uvec4[8](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
}

uvec4 dying_in(ivec2 tile) { return uvec4(0u); }
#endif
