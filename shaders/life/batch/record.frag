#version 330 core
// Draws some generations of a history, which has a texel for each generation and world: two hashes and the population.
//
// KEPT  They come from an earlier history, of which some worlds are kept. Otherwise they are fold.frag's readings.
//
// Variant: KEPT=1
#include "life/batch/lists.glsl"

uniform int world_count;
out uvec4 drawn;

#ifdef KEPT
uniform usampler2D history, kept;  // the latter has each world's number in the former
uniform int earlier_count;  // of its worlds

uvec4 entry(int generation, int world) { return item(history, generation * earlier_count + int(item(kept, world).x)); }
#else
uniform usampler2D values0, values1, values2;

uvec4 entry(int generation, int world) {
    int index = (generation >> 2) * world_count + world, channel = generation & 3;
    return uvec4(item(values0, index)[channel], item(values1, index)[channel], item(values2, index)[channel], 0u);
}
#endif

void main() {
    drawn = entry(own_index() / world_count, own_index() % world_count);
}
