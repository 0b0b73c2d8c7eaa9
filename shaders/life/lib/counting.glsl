// Rules that count neighbours, for 128 cells at once. A count is *bit-sliced*: one word holds every cell's
// ones, another its twos, and adding is done with the gates of a full adder.
#include "lib/bits.glsl"

// Bit n of each set says whether n neighbours will do. Compiled in, most of the logic below folds away.
#ifdef BIRTH
const uint birth = BIRTH, survival = SURVIVAL;
#elif defined(OWN_RULE)
uint birth, survival;  // each fragment looks up its own
#else
uniform uint birth, survival;
#endif

// A cell's fate if `total` cells are alive among its neighbours and itself.
uvec4 fate(uvec4 alive, int total) {
    return pick(alive, uvec4(spread(survival << 1, total)), uvec4(spread(birth, total)));
}

// The same for a total of `even` + `ones`.
uvec4 fate(uvec4 alive, int even, uvec4 ones) { return pick(ones, fate(alive, even + 1), fate(alive, even)); }

// 0 to 3 cells of one row. Three rows share each such sum, and the compiler works it out once.
struct RowSum { uvec4 ones, twos; };

RowSum add(uvec4 a, uvec4 b, uvec4 c) { return RowSum(a ^ b ^ c, majority(a, b, c)); }

// The sums are ordered so that two neighbours start with the same two terms, and share that half of the work.
#ifdef INTERLEAVED  // two rows, as in wide_blocks.glsl
uvec4 west(uvec4 rows) { return uvec4(rows.y << 1, rows.x, rows.w << 1, rows.z); }
uvec4 east(uvec4 rows) { return uvec4(rows.y, rows.x >> 1, rows.w, rows.z >> 1); }

RowSum three_across(uvec4 rows) { return add(rows.xxzz, rows.yyww, uvec4(west(rows).xz, east(rows).yw).xzyw); }

RowSum three_down(uvec4 top, uvec4 middle, uvec4 bottom) {
    return add(uvec4(middle.xy, top.zw), uvec4(bottom.xy, middle.zw), uvec4(top.xy, bottom.zw));
}
#elif defined(STRIPS)  // one row, as in strips.glsl
uvec4 west(uvec4 row) { return uvec4(row.w << 1, row.xyz); }
uvec4 east(uvec4 row) { return uvec4(row.yzw, row.x >> 1); }

RowSum three_across(uvec4 row) { return add(row.xxzz, row.yyww, uvec4(west(row).x, row.zy, east(row).w)); }

RowSum three_down(uvec4 top, uvec4 middle, uvec4 bottom) { return add(top, middle, bottom); }
#else  // four rows
uvec4 west(uvec4 rows) { return rows << 1; }
uvec4 east(uvec4 rows) { return rows >> 1; }

RowSum three_across(uvec4 rows) { return add(west(rows), rows, east(rows)); }

RowSum three_down(uvec4 top, uvec4 middle, uvec4 bottom) {
    return add(uvec4(middle.x, top.y, middle.z, top.w), uvec4(bottom.x, middle.y, bottom.z, middle.w),
               uvec4(top.x, bottom.y, top.z, bottom.w));
}
#endif

// The fate of the cells in the middle row, given all that counts in each of the three.
uvec4 fate(uvec4 alive, RowSum top, RowSum middle, RowSum bottom) {
    RowSum low = three_down(top.ones, middle.ones, bottom.ones);
    RowSum high = three_down(top.twos, middle.twos, bottom.twos);

    // total = low.ones + 2 (low.twos + high.ones) + 4 high.twos
    uvec4 two_or_six = pick(high.twos, fate(alive, 6, low.ones), fate(alive, 2, low.ones));
    uvec4 zero_or_eight = pick(high.twos, fate(alive, 8, low.ones), fate(alive, 0, low.ones));
    uvec4 multiple_of_four = pick(low.twos ^ high.twos, fate(alive, 4, low.ones), zero_or_eight);
    return pick(low.twos ^ high.ones, two_or_six, multiple_of_four);
}

// What a row counts for, to the cells below it and to those above it.
#ifdef VON_NEUMANN
RowSum sum_above(uvec4 above) { return RowSum(above, uvec4(0u)); }
RowSum sum_below(uvec4 below) { return RowSum(below, uvec4(0u)); }
#elif defined(HEXAGONAL)  // no NE or SW
RowSum sum_above(uvec4 above) { return add(west(above), above, uvec4(0u)); }
RowSum sum_below(uvec4 below) { return add(uvec4(0u), below, east(below)); }
#else
RowSum sum_above(uvec4 above) { return three_across(above); }
RowSum sum_below(uvec4 below) { return three_across(below); }
#endif

uvec4 apply_rule(uvec4 above, uvec4 alive, uvec4 below) {
    return fate(alive, sum_above(above), three_across(alive), sum_below(below));
}
