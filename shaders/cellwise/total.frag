#version 330 core
// Finishes the sums that bytes.frag began. Each texel is one count: its low word, its high word, and as a float.

#define LAYERS 4
#include "lib/level.glsl"
#include "lib/wide.glsl"
#include "cellwise/totals.glsl"

uniform ivec2 fold_size;

uvec2 plus(uvec2 a, uvec2 b) { return uvec2(a.x + b.x, a.y + b.y + uint(a.x + b.x < a.x)); }

// Rounded once, as numpy does it: bits that are shifted out set the lowest that stays.
float as_float(uvec2 number) {
    bool negative = int(number.y) < 0;
    uvec2 rest = negative ? plus(~number, uvec2(1u, 0u)) : number;
    float scale = negative ? -1.0 : 1.0;
    for (; rest.y != 0u; scale *= 2.0) rest = uvec2(wide_down(rest, 1) | (rest.x & 1u), rest.y >> 1);
    return float(rest.x) * scale;
}

uvec4 total_of(int count) {
    uvec2 sum = uvec2(0u);
    for (int y = 0; y < fold_size.y; y++) {
        for (int x = 0; x < fold_size.x; x++) {
            uvec4 bytes = value_at(ivec2(x, y))[count];
            sum = plus(sum, uvec2(bytes.x, 0u));
            sum = plus(sum, wide_up(uvec2(bytes.y, 0u), 8));
            sum = plus(sum, wide_up(uvec2(bytes.z, 0u), 16));
            sum = plus(sum, wide_up(uvec2(bytes.w, int(bytes.w) >> 31), 24));
        }
    }
    return uvec4(sum, floatBitsToUint(as_float(sum)), 0u);
}
