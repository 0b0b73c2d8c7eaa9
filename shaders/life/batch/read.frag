#version 330 core
// Draws a texel for each tile of a batch atlas: what is needed to see a world settle, without reading its cells.
//     x  the population in its low 11 bits, and above them a hash of the cells
//     y  a bit for each column that holds anything
//     z  a bit for each row that holds anything
//     w  another hash
// A blank tile gives zeros.
//
// Variant: BIT_PLANES=3
#include "lib/hash_rng.glsl"
#include "life/batch/tiles.glsl"

uniform int first_row;  // of the target, which holds a reading for each of several generations
out uvec4 drawn;

void main() {
    ivec2 first = (ivec2(gl_FragCoord.xy) - ivec2(0, first_row)) * ivec2(TEXELS, 1);
    uint population = 0u, columns = 0u, rows = 0u;
    uvec2 hash = uvec2(0u);
    for (int texel = 0; texel < TEXELS; texel++) {
        uvec4 state[8] = states_at(first + ivec2(texel, 0));
        uvec4 held = state[0] | dying(state), used = min(held, 1u) << uvec4(0, 1, 2, 3);
        population += count_bits(held);
        columns |= held.x | held.y | held.z | held.w;
        rows |= (used.x | used.y | used.z | used.w) << (4 * texel);
        for (int word = 0; word < 4 * BIT_PLANES; word++) {
            hash = uvec2(hash.y + mix32(hash.x + state[word / 4][word % 4]), hash.x);
        }
    }
    drawn = uvec4(population | mix32(hash.y) << 11, columns, rows, hash.x);
}
