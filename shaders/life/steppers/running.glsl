// Larger than Life by running sums. A cell's *column* is the 2 range + 1 cells above and below it, and the count
// of its square is that of as many columns. Each count is its neighbour's, plus what enters, less what leaves.
//
// Counts for a tile's eight rows lie side by side, in the halves of four words, as the rows themselves do. A half
// may borrow from the other on the way, as it is paid back by the end.
#include "life/lib/unaligned.glsl"

#ifdef RANGE
const int range = RANGE;
#else
uniform int range;
#endif
uniform ivec2 first_tile;  // of those whose columns are stored

// The columns of a tile's cells.
struct Columns {
    uvec4 above;              // their counts for the row above the tile, a byte each
    uvec4 entering, leaving;  // tiles of the cells that they gain and lose on the way down to each row
};

const uint BOTH_HALVES = 0x10001u;

// For each row, the count `above` the tile plus all `changes` down to that row.
uvec4 run_down(uint above, uvec4 changes) {
    changes.x += above;
    changes.y += changes.x;
    changes.z += changes.y;
    changes.w += changes.z;
    return changes + (changes.w << 16);
}

uvec4 count_halves(uvec4 v) {
    v -= (v >> 1) & 0x55555555u;
    v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
    v = (v + (v >> 4)) & 0x0f0f0f0fu;
    return (v + (v >> 8)) & 0x00ff00ffu;
}

// For each row, the sum of the first `count` columns.
uvec4 sum_of(Columns columns, int count) {
    uvec4 bytes = columns.above & uvec4(low_bits(8 * count), low_bits(8 * count - 32),
                                        low_bits(8 * count - 64), low_bits(8 * count - 96));
    uvec4 pairs = (bytes & 0x00ff00ffu) + (bytes >> 8 & 0x00ff00ffu);
    uint above = ((pairs.x + pairs.y + pairs.z + pairs.w) * BOTH_HALVES) >> 16;
    uint wanted = low_bits(count) * BOTH_HALVES;
    return run_down(above, count_halves(columns.entering & wanted) - count_halves(columns.leaving & wanted));
}
