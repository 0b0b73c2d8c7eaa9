// The body of step.frag on a large grid: up to eight generations of one wide block.
//
// With its halo the block is 64 x 32 cells, of which the 48 x 16 in the middle are drawn. That is less halo, and a
// third of the fetches, for each cell and generation.
// Each draw leaves the cells eight further up and left.
#include "life/steppers/wide_blocks.glsl"

uniform int generations;
uniform ivec2 first_cell;  // of the first block, on the grid
layout(location = 0) out uvec4 drawn[6];

uvec4 block[16];  // each holds two whole rows, interleaved
#ifdef PLANE
ivec2 corner;  // the block's first cell, on the grid
#endif

// Byte j of the i-th becomes byte i of the j-th: four tiles side by side become four pairs of rows, and back.
void transpose_bytes(inout uvec4 a, inout uvec4 b, inout uvec4 c, inout uvec4 d) {
    const uvec4 even = uvec4(0x00ff00ffu);
    uvec4 ac_low = from_rows(a, c), ac_high = from_rows(lower_rows(a), lower_rows(c));
    uvec4 bd_low = from_rows(b, d), bd_high = from_rows(lower_rows(b), lower_rows(d));
    a = pick(even, ac_low, bd_low << 8);
    b = pick(even, ac_low >> 8, bd_low);
    c = pick(even, ac_high, bd_high << 8);
    d = pick(even, ac_high >> 8, bd_high);
}

void load_rows(int first, usampler2D left, usampler2D middle, usampler2D right, int number) {
    block[first] = fetch_block(left, number);
    block[first + 1] = fetch_block(middle, number);
    block[first + 2] = fetch_block(right, number);
    block[first + 3] = fetch_block(left, number + 1);
    transpose_bytes(block[first], block[first + 1], block[first + 2], block[first + 3]);
}

// `before` holds the pair above as it was, and is left holding this one.
void step_pair(int pair, inout uvec4 before, int generation) {
    uvec4 these = block[pair], after = block[min(pair + 1, 15)];
    uvec4 next = next_cells(uvec4(before.zw, these.xy), these, uvec4(these.zw, after.xy));
#ifdef PLANE
    uint even = columns_between(-corner.x >> 1, (grid_size.x - corner.x + 1) >> 1);
    uint odd = columns_between(-corner.x >> 1, (grid_size.x - corner.x) >> 1);
    uvec4 inside = uvec4(even, odd, even, odd) & rows_between(corner.y + 2 * pair, 0, grid_size.y).xxyy;
    next = pick(inside, next, uvec4(spread(backgrounds, generation)));
#endif
    before = these;
    block[pair] = next;
}

// Spelt out, as drivers do not unroll loops as long as these.
#define TWO_PAIRS(first) step_pair(first, before, generation); step_pair(first + 1, before, generation);
#define FOUR_PAIRS(first) TWO_PAIRS(first) TWO_PAIRS(first + 2)

void step_block(int generation) {
    uvec4 before = block[0];
    FOUR_PAIRS(0) FOUR_PAIRS(4) FOUR_PAIRS(8) FOUR_PAIRS(12)
}

void main() {
    int number = this_block();
#ifdef PLANE
    corner = first_cell + block_corner(number) * TILE;
#endif
    load_rows(0, layer0, layer1, layer2, number);
    load_rows(4, layer3, layer4, layer5, number);
    load_rows(8, layer0, layer1, layer2, number + blocks_across);
    load_rows(12, layer3, layer4, layer5, number + blocks_across);

    // The last four generations can do without the four rows at each end.
    int generation = 0;
    for (; generation < generations - 4; generation++) step_block(generation);
    for (; generation < generations; generation++) {
        uvec4 before = block[2];
        FOUR_PAIRS(2) FOUR_PAIRS(6) FOUR_PAIRS(10)
    }

    for (int pair = 4; pair < 12; pair++) block[pair] >>= 4;
    transpose_bytes(block[4], block[5], block[6], block[7]);
    transpose_bytes(block[8], block[9], block[10], block[11]);
    drawn = uvec4[6](block[4], block[5], block[6], block[8], block[9], block[10]);
}
