#version 330 core
// After a leap: takes each tile out of its slab.
#include "life/steppers/wide_blocks.glsl"

uniform ivec2 first_tile;  // of the first slab
out uvec4 drawn;

void main() {
    ivec2 tile = this_tile() - first_tile;
    ivec2 place = ivec2((vec2(tile) + 0.5) / vec2(SLAB)), within = tile - place * SLAB;  // integer division is slow
    int slab = place.x + place.y * slabs_across;
    uvec4 left = fetch_slab(layer0, slab), middle = fetch_slab(layer1, slab), right = fetch_slab(layer2, slab);
    if (within.y == 1) {
        left = fetch_slab(layer3, slab);
        middle = fetch_slab(layer4, slab);
        right = fetch_slab(layer5, slab);
    }
    drawn = unwoven(within.x == 0 ? left : within.x == 1 ? middle : right);
}
