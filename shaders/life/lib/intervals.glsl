// The end of a step of Larger than Life: from each cell's bit-sliced total to its fate.
// The shader that includes this declares TOTAL_BITS and interval_count first.
#include "life/lib/ages.glsl"
#include "life/lib/walls.glsl"

uniform ivec4 intervals[64];  // the first and last total of a birth interval, then of a survival interval

uvec4 total[TOTAL_BITS];  // for the tile's cells, centre included

uvec4 at_least(int least) {
    uvec4 enough = uvec4(ALL);
    for (int bit = 0; bit < TOTAL_BITS; bit++) enough = majority(enough, total[bit], uvec4(~spread(uint(least), bit)));
    return enough;
}

uvec4 between(ivec2 ends) { return at_least(ends.x) & ~at_least(ends.y + 1); }

uvec4 next_alive(uvec4 alive) {
    uvec4 next = uvec4(0u);
    for (int i = 0; i < interval_count; i++) next |= pick(alive, between(intervals[i].zw), between(intervals[i].xy));
    return pick(within_walls(), next & ~dying_in(this_tile()), uvec4(spread(backgrounds, 0)));
}
