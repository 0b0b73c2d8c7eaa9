#version 330 core
// The first level of a hash of all the saved fields: the sums of four hashes of each cell with its place.

#define FIRST_PHASE 1  // which sees the scratch fields as their defaults
#include "lib/fold.glsl"
#include "lib/hash_rng.glsl"
#include "cellwise/stored.glsl"

uvec4 mixed_with(uvec4 hash, uint word) {
    hash += word;
    return uvec4(mix32(hash.x), mix32(hash.y), mix32(hash.z), mix32(hash.w));
}

uvec4[1] value_at(ivec2 texel) {
    Words words = fetch_words(texel, true);
    uvec4 hash = mixed_with(mixed_with(uvec4(1u, 2u, 3u, 4u) * 0x9e3779b9u, uint(texel.x)), uint(texel.y));
    for (int word = 0; word < 4 * CELL_LAYERS; word++) hash = mixed_with(hash, words[word >> 2][word & 3]);
    return uvec4[1](hash);
}
