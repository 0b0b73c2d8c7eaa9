#version 330 core
// Folds the readings of a batch atlas's parts into those of its worlds. Each fragment folds one run of them.
//
// Each channel is a generation. The layers are two hashes and the population, which are sums, and then the bounding
// box as FAR - left, FAR - top, FAR + right and FAR + bottom, which are maxima, and are 0 where there are no cells.
//
// FIRST  It reads what step.frag drew. Otherwise it reads its own layers, for several draws of step.frag at once.
//
// Variant: FIRST=1
#include "life/batch/tiles.glsl"

const uint FAR = 1u << 30;

uniform usampler2D runs;  // the first item of each, and how many it has
uniform int run_count, item_count;  // for each draw of step.frag
uniform usampler2D values0, values1, values2, values3, values4, values5, values6;
layout(location = 0) out uvec4 drawn[7];

#ifdef FIRST
uniform usampler2D links2;
uniform int parts;  // of a tile

// The place of the highest bit that is on, plus one. A float holds 24 bits exactly.
uvec4 bit_lengths(uvec4 bits) { return (floatBitsToUint(vec4(bits)) >> 23) - 126u; }

uvec4[7] values_at(int index) {
    ivec2 place = place_in(values0, index);
    uvec2 corner = item(links2, index >> lowest_bit(uint(parts))).yz;
    uvec4 columns = texelFetch(values2, place, 0), counted = texelFetch(values3, place, 0);
    uvec4 rows = counted & low_bits(HEIGHT), is_used = 0u - min(rows, 1u);
    return uvec4[7](texelFetch(values0, place, 0), texelFetch(values1, place, 0), counted >> HEIGHT,
                    is_used & (FAR - corner.x + 1u - bit_lengths(columns & (0u - columns))),
                    is_used & (FAR - corner.y + 1u - bit_lengths(rows & (0u - rows))),
                    is_used & (FAR + corner.x + bit_lengths(columns)), is_used & (FAR + corner.y + bit_lengths(rows)));
}
#else
uvec4[7] values_at(int index) {
    ivec2 place = place_in(values0, index);
    return uvec4[7](texelFetch(values0, place, 0), texelFetch(values1, place, 0), texelFetch(values2, place, 0),
                    texelFetch(values3, place, 0), texelFetch(values4, place, 0), texelFetch(values5, place, 0),
                    texelFetch(values6, place, 0));
}
#endif

void main() {
    int index = own_index();
    ivec2 run = ivec2(item(runs, index % run_count).xy);
    int first = index / run_count * item_count + run.x;
    uvec4 folded[7];
    for (int layer = 0; layer < 7; layer++) folded[layer] = uvec4(0u);
    for (int each = 0; each < run.y; each++) {
        uvec4 values[7] = values_at(first + each);
        for (int layer = 0; layer < 7; layer++) {
            folded[layer] = layer < 3 ? folded[layer] + values[layer] : max(folded[layer], values[layer]);
        }
    }
    for (int layer = 0; layer < 7; layer++) drawn[layer] = folded[layer];
}
