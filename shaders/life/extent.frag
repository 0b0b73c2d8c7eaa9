#version 330 core
// The first level of the search for the box around all that is not background. Each channel is a reach
// that the reduction maximises: rightward and downward from the top left, and back from the bottom right.
// Variant: FADING=1
#include "lib/fold.glsl"
#include "life/ages.glsl"

uniform usampler2D cells;
uniform bool background;

// The place of the highest bit that is on, plus one. Exact, as a float holds 16 bits.
int bit_length(uint bits) { return int(floatBitsToUint(float(bits)) >> 23) - 126; }
int lowest_bit(uint bits) { return bit_length(bits & (0u - bits)) - 1; }

uvec4 reaches(ivec2 tile) {
    uvec4 marked = ((fetch_tile(cells, tile) | dying_in(tile)) ^ (background ? ALL : 0u)) & grid_mask(tile);
    uvec4 upper = upper_rows(marked), lower = lower_rows(marked), both = upper | lower;
    uint columns = both.x | both.y | both.z | both.w;
    uvec4 row_bits = (min(upper, 1u) | (min(lower, 1u) << 4)) << uvec4(0, 1, 2, 3);
    uint rows = row_bits.x | row_bits.y | row_bits.z | row_bits.w;
    if (rows == 0u) return uvec4(0u);
    ivec2 end = tile * TILE + ivec2(bit_length(columns), bit_length(rows));
    ivec2 first = tile * TILE + ivec2(lowest_bit(columns), lowest_bit(rows));
    return uvec4(end, grid_size - first);
}

uvec4[1] value_at(ivec2 tile) { return uvec4[1](reaches(tile)); }
