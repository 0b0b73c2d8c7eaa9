#version 330 core
// Larger than Life: one generation of one tile, at a cost that grows with the range and not with its square.
// It serves circles, and short ranges of any shape. Long squares and diamonds are in running.glsl.
//
// The neighbourhood is a row of *columns*, each reaching as far up and down as the shape allows. Counts are
// bit-sliced, as in counting.glsl. The fragment keeps the count of one column for every cell of a strip 32
// wide, and walks dx from the neighbourhood's edge inward. Columns only get taller on the way, so each new
// one is the last plus a few rows. Shifted by dx, it is added to the total:
//
//             . # .
//           # # # # #        dx = -2 and 2: reach 1
//           # # o # #        dx = -1 and 1: still reach 1
//           # # # # #        dx = 0: one row more above and below
//             . # .
//
// A strip serves the 16 or 17 values of dx nearest to it. A column that is tall from the start takes most
// of its rows from the prefix sums.
//
// Variant: FADING=1 SHORT_RANGE=1 RANGE=5 SHAPE=0 INTERVAL_COUNT=1 COLUMN_BITS=4 TOTAL_BITS=7
// Variant: PLANE=1 PLACED=1
#include "life/steppers/prefix_sums.glsl"

#ifdef RANGE
const int range = RANGE, shape = SHAPE, interval_count = INTERVAL_COUNT;
#else
uniform int range, shape, interval_count;
const int COLUMN_BITS = 8, TOTAL_BITS = 16;
#endif
#include "life/lib/intervals.glsl"
const int SQUARE = 0, DIAMOND = 1, CIRCLE = 2, DISC = 3;

// Runs `body` with n from 1 to `count`. Drivers do not unroll loops as long as these, so for short ranges they
// are spelt out: the rows then stay in registers, and nine fetches do for all.
#ifdef SHORT_RANGE
#define TURN(number, n, count, body) if (number <= count) { const int n = number; body; }
#define TWO_TURNS(before, n, count, body) TURN(before + 1, n, count, body) TURN(before + 2, n, count, body)
#define FOUR_TURNS(before, n, count, body) TWO_TURNS(before, n, count, body) TWO_TURNS(before + 2, n, count, body)
#define REPEAT(n, count, body) FOUR_TURNS(0, n, count, body) FOUR_TURNS(4, n, count, body)
#else
#define REPEAT(n, count, body) for (int n = 1; n <= count; n++) body;
#endif

uniform usampler2D cells, prefix_sums;
out uvec4 drawn;

uvec4 upper[COLUMN_BITS], lower[COLUMN_BITS];  // the column, for the strip's rows 0 to 3 and 4 to 7
uvec4 top_upper, top_lower, bottom_upper, bottom_lower;  // the column's end cells

int reach(int dx) {
    if (shape < CIRCLE) return shape == SQUARE ? range : range - dx;
    // The half keeps a driver's square root from falling just short of a whole number.
    return int(sqrt(float(range * range + (shape == CIRCLE ? range : 0) - dx * dx) + 0.5));
}

// A tile's rows, widened to a strip: eight more cells on the left and eight on the right.
void load_wide_rows(usampler2D bit_plane, ivec2 tile, out uvec4 upper, out uvec4 lower) {
    uvec4 west = fetch_tile(bit_plane, tile - ivec2(1, 0));
    uvec4 middle = fetch_tile(bit_plane, tile);
    uvec4 east = fetch_tile(bit_plane, tile + ivec2(1, 0));
    upper = (upper_rows(west) >> 8) | (upper_rows(middle) << 8) | (upper_rows(east) << 24);
    lower = (lower_rows(west) >> 8) | (lower_rows(middle) << 8) | (lower_rows(east) << 24);
}

uint wide_row(ivec2 tile, int y) {
    uvec4 upper_four, lower_four;
    load_wide_rows(cells, tile + ivec2(0, y >> 3), upper_four, lower_four);
    uvec4 four = (y & 4) == 0 ? upper_four : lower_four;
    uvec2 two = (y & 2) == 0 ? four.xy : four.zw;
    return (y & 1) == 0 ? two.x : two.y;
}

void add_two(inout uvec4 count[COLUMN_BITS], uvec4 a, uvec4 carry) {
    for (int bit = 0; bit < COLUMN_BITS; bit++) {
        uvec4 sum = count[bit] ^ a ^ carry;
        carry = majority(count[bit], a, carry);
        count[bit] = sum;
        a = uvec4(0u);
    }
}

// Makes the column reach `to`, from one less.
void grow(ivec2 tile, int to) {
    top_lower = uvec4(top_upper.w, top_lower.xyz);
    top_upper = uvec4(wide_row(tile, -to), top_upper.xyz);
    bottom_upper = uvec4(bottom_upper.yzw, bottom_lower.x);
    bottom_lower = uvec4(bottom_lower.yzw, wide_row(tile, 7 + to));
    add_two(upper, top_upper, bottom_upper);
    add_two(lower, top_lower, bottom_lower);
}

PrefixSum sum_at(ivec2 tile) {
    PrefixSum sum;
    load_wide_rows(prefix_sums, tile, sum.low, sum.high);
    return sum;
}

// Starts a column that is to reach `wanted`, and returns how far it has got.
int start_column(ivec2 tile, int wanted) {
    load_wide_rows(cells, tile, top_upper, top_lower);
    for (int bit = 0; bit < COLUMN_BITS; bit++) {
        upper[bit] = bit == 0 ? top_upper : uvec4(0u);
        lower[bit] = bit == 0 ? top_lower : uvec4(0u);
    }
    int whole = wanted < 15 ? 0 : (wanted - 7) >> 3;  // tiles above and below that every row's column covers
    if (whole > 0) {
        ivec2 before = tile - ivec2(0, whole + 1), last = tile + ivec2(0, whole);
        ivec2 segment_end = ivec2(tile.x, before.y + SEGMENT - 1 - ((before.y + HALO.y) & (SEGMENT - 1)));
        PrefixSum sum = sum_at(last), excess = sum_at(before);
        if (segment_end.y < last.y) sum = added(sum, sum_at(segment_end), 0u);
        sum = added(sum, PrefixSum(~excess.low, ~excess.high), ALL);
        for (int bit = 0; bit < COLUMN_BITS; bit++) {
            upper[bit] = lower[bit] = uvec4(bit < 4 ? sum.low[bit & 3] : sum.high[bit & 3]);
        }
        // These ends are counted already. Seven more rows of growth make every row's column exact.
        top_upper = top_lower = uvec4(0u);
    }
    bottom_upper = top_upper;
    bottom_lower = top_lower;
    return 8 * whole;
}

// Adds the column that lies `shift` cells to the right, from -8 to 8, of each of the strip's middle sixteen.
void add_column(int shift) {
    uvec4 carry = uvec4(0u);
    for (int bit = 0; bit < TOTAL_BITS; bit++) {
        int from = min(bit, COLUMN_BITS - 1);
        uvec4 term = bit == from ? from_rows(upper[from] >> (8 + shift), lower[from] >> (8 + shift)) : uvec4(0u);
        uvec4 sum = total[bit] ^ term ^ carry;
        carry = majority(total[bit], term, carry);
        total[bit] = sum;
    }
}

// Adds the strip's columns at distance dx, and makes them as tall as the next ones in.
void add_columns_at(int dx, int strip, int nearest) {
    int middle = 16 * abs(strip);
    add_column(strip < 0 ? middle - dx : dx - middle);
    if (strip == 0) add_column(-dx);
    if (shape != SQUARE && (dx > nearest || strip == 0)) {
        for (int to = reach(dx) + 1; to <= reach(dx - 1); to++) grow(this_tile() + ivec2(strip, 0), to);
    }
}

// Strip 0 is centred on the tile, and serves both sides.
void add_strip(int strip) {
    ivec2 tile = this_tile() + ivec2(strip, 0);
    int middle = 16 * abs(strip), farthest = min(range, middle + 8), nearest = max(1, middle - 7);
    int reached = start_column(tile, reach(farthest));
    REPEAT(n, reach(farthest) - reached, grow(tile, reached + n))
    REPEAT(n, farthest - nearest + 1, add_columns_at(farthest + 1 - n, strip, nearest))
    if (strip == 0) add_column(0);
}

void main() {
    for (int bit = 0; bit < TOTAL_BITS; bit++) total[bit] = uvec4(0u);
    add_strip(0);
#ifndef SHORT_RANGE
    for (int side = 0; side < 2 * ((range + 7) >> 4); side++) add_strip(((side >> 1) + 1) * (1 - 2 * (side & 1)));
#endif
    drawn = next_alive(fetch_tile(cells, this_tile()));
}
