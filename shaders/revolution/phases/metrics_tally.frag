#version 330 core
// Phase 12, global metrics: each quad's tally.
// Variant: EDGE=1
#include "revolution/lib/tally.glsl"
#include "revolution/lib/terms.glsl"

uniform usampler2D flags;
out uvec4 tally;

uvec4 count(ivec2 p, uint flag_word) { return tally_of(cell(p), legitimate(p), flag_word) * uint(on_grid(p)); }

void main() {
    load_grid();
    uvec4 own = texelFetch(flags, this_quad(), 0);
    tally = count(ivec2(0, 0), own.x) + count(ivec2(1, 0), own.y) + count(ivec2(0, 1), own.z) + count(ivec2(1, 1), own.w);
}
