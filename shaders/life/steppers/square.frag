#version 330 core
// Running sums, second pass: one generation of one tile, from the columns beside it. See running.glsl.
//
// Variant: RANGE=10 INTERVAL_COUNT=1 TOTAL_BITS=10 FADING=1 PLANE=1 PLACED=1
#ifdef RANGE
const int interval_count = INTERVAL_COUNT;
#else
uniform int interval_count;
const int TOTAL_BITS = 16;
#endif
#include "life/lib/intervals.glsl"
#include "life/steppers/running.glsl"

uniform usampler2D cells;
uniform usampler2D above, entering, leaving, sums;  // from columns.frag
out uvec4 drawn;

uvec4 squares[16];  // for each x, the counts of its eight rows

uvec4 stored(usampler2D layer, int across) { return texelFetch(layer, this_tile() - first_tile + ivec2(across, 0), 0); }

Columns columns_at(int across) {
    return Columns(stored(above, across), stored(entering, across), stored(leaving, across));
}

// Sixteen bytes from `shift` on, of thirty-two.
uvec4 bytes_from(uvec4 low, uvec4 high, int shift) {
    bool by_eight = (shift & 8) != 0, by_four = (shift & 4) != 0;
    uvec4 first = by_eight ? uvec4(low.zw, high.xy) : low;
    uvec2 rest = by_eight ? high.zw : high.xy;
    uvec4 words = by_four ? uvec4(first.yzw, rest.x) : first;
    int bits = 8 * (shift & 3);
    return words >> bits | uvec4(words.yzw, by_four ? rest.y : rest.x) << (31 - bits) << 1;
}

// The sixteen columns from `dx` on. `skipped` is the sum of those before them in the tile where they start.
Columns edge_at(int dx, out uvec4 skipped) {
    Columns first = columns_at(dx >> 4), second = columns_at((dx >> 4) + 1);
    int shift = dx & 15;
    skipped = sum_of(first, shift);
    return Columns(bytes_from(first.above, second.above, shift), columns_from(first.entering, second.entering, shift),
                   columns_from(first.leaving, second.leaving, shift));
}

uvec4 column(Columns columns, int x) {
    uvec4 changes = (columns.entering >> x & BOTH_HALVES) - (columns.leaving >> x & BOTH_HALVES);
    return changes + uvec4(columns.above[x >> 2] >> (8 * (x & 3)) & 255u, 0u, 0u, 0u);
}

// One of the four stages that turn a word for each x into a word for each bit.
void exchange(int apart, uint kept) {
    for (int n = 0; n < 8; n++) {
        int low = n + (n & -apart);
        uvec4 different = (squares[low] >> apart ^ squares[low + apart]) & kept;
        squares[low + apart] ^= different;
        squares[low] ^= different << apart;
    }
}

// Spelt out, as drivers do not unroll loops as long as these.
#define SLIDE(x) squares[x] = square += run_down(0u, column(right, x) - column(left, x));
#define SLIDE_FOUR(x) SLIDE(x) SLIDE(x + 1) SLIDE(x + 2) SLIDE(x + 3)

void main() {
    // The square of the cell before the tile's first, in each row.
    uvec4 square = uvec4(0u), before_left, before_right;
    for (int across = (-1 - range) >> 4; across < range >> 4; across++) square += stored(sums, across);
    Columns left = edge_at(-1 - range, before_left), right = edge_at(range, before_right);
    square += before_right - before_left;

    SLIDE_FOUR(0) SLIDE_FOUR(4) SLIDE_FOUR(8) SLIDE_FOUR(12)
    exchange(8, 0x00ff00ffu);
    exchange(4, 0x0f0f0f0fu);
    exchange(2, 0x33333333u);
    exchange(1, 0x55555555u);
    for (int bit = 0; bit < TOTAL_BITS; bit++) total[bit] = squares[bit];
    drawn = next_alive(fetch_tile(cells, this_tile()));
}
