#version 330 core
// See layout.glsl. A fetch costs more than the sums, so each texel that is fetched serves a whole block of cells.
//
// The weights are in *columns* that are one texel, or four offsets, wide. A column's first texel holds the rows
// between which its weights are not 0, so the corners around a disc cost nothing.

#include "cellwise/convolve/layout.glsl"

uniform usampler2D padded, weights;
uniform int columns;
layout(location = 0) out uvec4 drawn[ROWS];

const int TURN = 4;  // rows of weights in one turn of the inner loop

// The seven cells of a row that four cells weigh with one texel of weights. The eighth is not used.
struct Run { vec4 left, right; };

vec4 floats_at(usampler2D image, ivec2 texel) { return uintBitsToFloat(texelFetch(image, texel, 0)); }
vec4 weights_at(int column, int row) { return floats_at(weights, ivec2(column, 1 + row)); }
Run run_at(ivec2 texel) { return Run(floats_at(padded, texel), floats_at(padded, texel + ivec2(1, 0))); }

vec4 weighed(Run run, vec4 by) {
    return by.x * run.left + by.y * vec4(run.left.yzw, run.right.x) + by.z * vec4(run.left.zw, run.right.xy)
        + by.w * vec4(run.left.w, run.right.xyz);
}

// The loops over a block's rows are written out. Mesa would not unroll them, and would then keep the arrays in memory.
#define EACH_KEPT(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6)
#define EACH_ROW(f) EACH_KEPT(f) f(7)
#define CLEAR(i) sums[i] = vec4(0.0);
#define LOAD(i) runs[i] = run_at(corner + ivec2(column, top + i));
#define ADD(i) sums[i] += weighed(runs[row + i], by);
#define KEEP(i) runs[i] = runs[TURN + i];
#define STORE(i) drawn[i] = floatBitsToUint(sums[i]);
#define WEIGH_ROW(n) { const int row = n; LOAD(ROWS - 1 + n) vec4 by = weights_at(column, top + n); EACH_ROW(ADD) }

void main() {
    ivec2 block = ivec2(gl_FragCoord.xy);
    int component = block.x / blocks_across;
    ivec2 corner = ivec2(block.x + component * (padded_across - blocks_across), block.y * ROWS);
    vec4 sums[ROWS];
    EACH_ROW(CLEAR)
    for (int column = 0; column < columns; column++) {
        ivec2 span = ivec2(texelFetch(weights, ivec2(column, 0), 0).xy);
        int top = span.x;
        Run runs[ROWS - 1 + TURN];
        EACH_KEPT(LOAD)
        for (; top < span.y; top += TURN) {
            WEIGH_ROW(0) WEIGH_ROW(1) WEIGH_ROW(2) WEIGH_ROW(3)
            EACH_KEPT(KEEP)
        }
    }
    EACH_ROW(STORE)
}
