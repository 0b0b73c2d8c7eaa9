#version 330 core
// After a step of wide blocks: takes each tile out of its block.
#include "life/steppers/wide_blocks.glsl"

uniform ivec2 first_tile;  // of the first block
out uvec4 drawn;

void main() {
    ivec2 tile = this_tile() - first_tile;
    ivec2 place = ivec2((vec2(tile) + 0.5) / vec2(BLOCK)), within = tile - place * BLOCK;  // integer division is slow
    int block = place.x + place.y * blocks_across;
    uvec4 left = fetch_block(layer0, block), middle = fetch_block(layer1, block), right = fetch_block(layer2, block);
    if (within.y == 1) {
        left = fetch_block(layer3, block);
        middle = fetch_block(layer4, block);
        right = fetch_block(layer5, block);
    }
    drawn = deinterleaved(within.x == 0 ? left : within.x == 1 ? middle : right);
}
