// One generation of Super's 26 states. The twin of src/ferment/models/life/rules/marks.py, which names them.
// A cell's *mark* is its state over two, and is held in four bit planes. A fifth says whether the state is odd.
// There are no arrays or loops here, since those make it several times slower to compile.
#include "life/lib/marks.glsl"

#ifdef SUPER
struct Cells { uvec4 alive, ones, twos, fours, eights; };

uvec4 bit_is(uvec4 plane, uint state, uint bit) { return (state & bit) != 0u ? plane : ~plane; }

uvec4 is(Cells c, uint state) {
    return bit_is(c.alive, state, 1u) & bit_is(c.ones, state, 2u)
         & (bit_is(c.twos, state, 4u) & (bit_is(c.fours, state, 8u) & bit_is(c.eights, state, 16u)));
}

void set(inout Cells c, uvec4 where, uint state) {
    c.ones = pick(where, uvec4(spread(state, 1)), c.ones);
    c.twos = pick(where, uvec4(spread(state, 2)), c.twos);
    c.fours = pick(where, uvec4(spread(state, 3)), c.fours);
    c.eights = pick(where, uvec4(spread(state, 4)), c.eights);
}

uvec4 from_9(Cells c) { return c.alive & (c.fours | c.eights); }  // live cells that pass their state on
uvec4 from_13(Cells c) { return c.alive & (c.eights | (c.fours & c.twos)); }  // those that leave no trail

uvec4 near(uvec4 rows, uvec4 halo) { return near(uvec4(halo.x, rows.xyz), rows, uvec4(rows.yzw, halo.y)); }

// Whether the neighbours that pass their state on differ in one bit of it. `some` is whether any has that bit.
uvec4 disagree(uvec4 parents, uvec4 bit, uvec4 halo_parents, uvec4 halo_bit, out uvec4 some) {
    some = near(parents & bit, halo_parents & halo_bit);
    return some & near(parents & ~bit, halo_parents & ~halo_bit);
}

// Four rows. `halo` has the row above them in x and the row below in y. `lives` is their fate under the plain rule.
Cells next_in_super(Cells c, Cells halo, uvec4 lives) {
    uvec4 wall = is(c, 6u), by_wall = near(wall, is(halo, 6u));
    uvec4 in_7 = is(c, 7u), in_8 = is(c, 8u), in_14 = is(c, 14u), no_trail = from_13(c);
    uvec4 erased = by_wall & (in_7 | in_8 | no_trail | in_14 | c.eights);
    lives &= ~(wall | erased | (c.alive & by_wall));
    uvec4 born = lives & ~c.alive, died = c.alive & ~lives, dead = ~(lives | c.alive);

    // A cell that dies goes on to the next state, but 5 keeps its mark and becomes 4.
    uvec4 carry = died & ~is(c, 5u);
    Cells next = Cells(lives, c.ones ^ carry, c.twos ^ (carry & c.ones), c.fours ^ (carry & c.ones & c.twos), c.eights);

    // A newborn cell takes the state that its parents agree on, or else 1, or 13 if none of them leaves a trail.
    uvec4 parents = from_9(c), halo_parents = from_9(halo);
    uvec4 by_1_or_5 = near(c.alive & ~(parents | c.ones), halo.alive & ~(halo_parents | halo.ones));
    uvec4 by_3 = near(is(c, 3u), is(halo, 3u)), by_7 = near(in_7, is(halo, 7u));
    uvec4 by_no_trail = near(no_trail, from_13(halo));
    uvec4 by_9_or_11 = near(parents & ~no_trail, halo_parents & ~from_13(halo));
    Cells theirs;
    uvec4 mixed = by_1_or_5 | (by_3 & (by_7 | by_9_or_11)) | (by_7 & by_no_trail);
    mixed |= disagree(parents, c.ones, halo_parents, halo.ones, theirs.ones);
    mixed |= disagree(parents, c.twos, halo_parents, halo.twos, theirs.twos);
    mixed |= disagree(parents, c.fours, halo_parents, halo.fours, theirs.fours);
    mixed |= disagree(parents, c.eights, halo_parents, halo.eights, theirs.eights);
    uvec4 agreed = (by_9_or_11 | by_no_trail) & ~mixed;
    uvec4 becomes_13 = ~agreed & (by_7 | by_no_trail) & ~(by_1_or_5 | by_3 | by_9_or_11);
    next.ones = pick(born, agreed & theirs.ones, next.ones);
    next.twos = pick(born, (agreed & theirs.twos) | becomes_13, next.twos);
    next.fours = pick(born, (agreed & theirs.fours) | becomes_13, next.fours);
    next.eights = pick(born, agreed & theirs.eights, next.eights);
    set(next, born & is(c, 4u), 3u);  // a marked place stays marked
    set(next, born & in_8, 7u);

    // Labels change each other.
    uvec4 in_18 = is(c, 18u), in_20 = is(c, 20u), in_22 = is(c, 22u);
    uvec4 touched = near(c.alive | in_14, halo.alive | is(halo, 14u)), by_18 = near(in_18, is(halo, 18u));
    set(next, dead & is(c, 16u) & touched, 14u);
    set(next, dead & in_18 & near(in_22, is(halo, 22u)), 22u);
    set(next, dead & in_22 & near(in_20, is(halo, 20u)), 20u);
    set(next, dead & ((in_20 & by_18) | (is(c, 24u) & (touched | by_18))), 18u);
    set(next, erased | (died & no_trail) | (dead & in_14), 0u);
    return next;
}
#endif
