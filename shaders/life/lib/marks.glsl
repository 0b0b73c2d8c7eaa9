// History's marks. They take the place of the first two planes of ages, and hold a cell's history state over two:
//
//     0  none        1  once alive, or if it is alive now, marked
//     2  marked, or if it is alive now, a start        3  a wall
#include "lib/bits.glsl"

// Where a cell or one of its neighbours is on.
uvec4 near(uvec4 above, uvec4 level, uvec4 below) {
#ifdef VON_NEUMANN
    return above | below | level << 1 | level | level >> 1;
#elif defined(HEXAGONAL)
    return (above | level) << 1 | above | level | below | (below | level) >> 1;
#else
    uvec4 column = above | level | below;
    return column << 1 | column | column >> 1;
#endif
}

// A birth takes one from the mark, unless that is 0. A death adds one, unless it is 2.
void follow(inout uvec4 ones, inout uvec4 twos, uvec4 born, uvec4 died) {
    uvec4 new_ones = pick(born, twos, pick(died, ~(ones | twos), ones));
    twos = (twos & ~born) | (died & ones);
    ones = new_ones;
}
