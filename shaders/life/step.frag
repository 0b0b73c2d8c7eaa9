#version 330 core
// Advances the cells by up to four generations. Save this file and the running window takes it up.
//
// The fragment loads four tiles as a *block* of 32 x 16 cells, one word to a row, and steps the whole block
// in registers. Its outermost cells lack neighbours, so the wrong cells reach one further in with each
// generation. After four the 16 x 8 cells in the middle are still exact, and they are drawn as one tile.
//
//       +--------+--------+
//       |                 |   block[0]      each holds four rows
//       |    +-------+    |
//       |    |       |    |   block[1]
//       +    | drawn |    +
//       |    |       |    |   block[2]
//       |    +-------+    |
//       |                 |   block[3]
//       +--------+--------+
//
// That tile lies half a tile off the lattice, so draws come in pairs, which shift by a whole tile (see
// temporal_blocks.py). A large grid under a rule that only counts has a wider block, in steppers/wide_step.glsl.
//
// Variant: INTERLEAVED=1 HEXAGONAL=1 PLANE=1
// Variant: GENERATIONS=2 PLANE=1 VON_NEUMANN=1 BIRTH=8u SURVIVAL=12u
// Variant: HEXAGONAL=1 FADING=1 PLANE=1 PLACED=1
// Variant: FADING=1 AGE_PLANES=2 STATES=4 CARRIES_AGES=1
// Variant: FADING=1 AGE_PLANES=2 STATES=2 CARRIES_AGES=1 MARKS=1
// Variant: FADING=1 AGE_PLANES=4 STATES=2 CARRIES_AGES=1 MARKS=1 SUPER=1
// Variant: ISOTROPIC=1
// Variant: ISOTROPIC=1 DIAGRAM=return(around[0]);
#include "life/lib/ages.glsl"
#include "life/lib/counting.glsl"
#include "life/lib/isotropic.glsl"
#include "life/lib/marks.glsl"
#include "life/lib/super.glsl"
#include "life/lib/walls.glsl"

#ifndef GENERATIONS
#define GENERATIONS 1
#endif

uniform usampler2D cells;
uniform ivec2 tile_shift;  // from the tile that is drawn to the block's first
uniform ivec2 cell_shift;  // from that tile's place in its texture to its place on the grid

// The next generation of some rows, given the rows above and below each. `west` and `east` give their other neighbours.
uvec4 next_cells(uvec4 above, uvec4 alive, uvec4 below) {
    uvec4 next = apply_rule(above, alive, below);
#ifdef ISOTROPIC
    next ^= exceptional(above, alive, below);
#endif
    return next;
}

#ifdef INTERLEAVED
#include "life/steppers/wide_step.glsl"
#else
// The bit planes that are stepped here: the live cells, and perhaps the ages of the dying. Else fade.frag ages them.
#ifdef CARRIES_AGES
const int BIT_PLANES = 1 + AGE_PLANES;
#else
const int BIT_PLANES = 1;
#endif
layout(location = 0) out uvec4 drawn[BIT_PLANES];

struct Rows { uvec4 bits[BIT_PLANES]; };
Rows block[4];
ivec2 corner;  // the block's first cell, on the grid

Rows fetch_bits(ivec2 tile) {
    Rows found;
    found.bits[0] = fetch_tile(cells, tile);
#ifdef CARRIES_AGES
    uvec4 age[8] = ages_in(tile);
    for (int p = 1; p < BIT_PLANES; p++) found.bits[p] = age[p - 1];
#endif
    return found;
}

void load_rows(ivec2 tile, out Rows upper, out Rows lower) {
    Rows west = fetch_bits(tile), east = fetch_bits(tile + ivec2(1, 0));
    for (int p = 0; p < BIT_PLANES; p++) {
        upper.bits[p] = from_rows(west.bits[p], east.bits[p]);
        lower.bits[p] = from_rows(lower_rows(west.bits[p]), lower_rows(east.bits[p]));
    }
}

#ifdef SUPER
Cells as_cells(Rows rows) { return Cells(rows.bits[0], rows.bits[1], rows.bits[2], rows.bits[3], rows.bits[4]); }
#endif

Rows next_rows(Rows before, Rows these, Rows after, int first_row, int generation) {
    uvec4 alive = these.bits[0];
    uvec4 next = next_cells(uvec4(before.bits[0].w, alive.xyz), alive, uvec4(alive.yzw, after.bits[0].x));
#ifdef PLANE
    uvec4 inside = columns_between(-corner.x, grid_size.x - corner.x)
                 & rows_between(corner.y + first_row, 0, grid_size.y);
    next = pick(inside, next, uvec4(spread(backgrounds, generation)));
#endif
#ifdef SUPER
    Rows halo;
    for (int p = 0; p < BIT_PLANES; p++) halo.bits[p] = uvec4(before.bits[p].w, after.bits[p].xxx);
    Cells stepped = next_in_super(as_cells(these), as_cells(halo), next);
    next = stepped.alive;
    these.bits = uvec4[5](next, stepped.ones, stepped.twos, stepped.fours, stepped.eights);
#elif defined(MARKS)
    uvec4 walls = these.bits[1] & these.bits[2];
    uvec4 walls_above = uvec4(before.bits[1].w & before.bits[2].w, walls.xyz);
    next &= ~walls & ~(alive & near(walls_above, walls, uvec4(walls.yzw, after.bits[1].x & after.bits[2].x)));
    follow(these.bits[1], these.bits[2], next & ~alive, alive & ~next);
#elif defined(CARRIES_AGES)
    uvec4 age[8];
    for (int bit = 0; bit < 8; bit++) age[bit] = bit < AGE_PLANES ? these.bits[min(bit + 1, AGE_PLANES)] : uvec4(0u);
    next &= ~dying(age);
    add_to_ages(age, (alive & ~next) | dying(age));
    for (int p = 1; p < BIT_PLANES; p++) these.bits[p] = age[p - 1];
#endif
    these.bits[0] = next;
    return these;
}

void step_block(int generation) {
    block = Rows[4](next_rows(block[0], block[0], block[1], 0, generation),
                     next_rows(block[0], block[1], block[2], 4, generation),
                     next_rows(block[1], block[2], block[3], 8, generation),
                     next_rows(block[2], block[3], block[3], 12, generation));
}

void main() {
#ifdef PLANE
    corner = (this_tile() + tile_shift) * TILE + cell_shift;
    corner += to_grid(corner + TILE / 2);
#endif
    load_rows(this_tile() + tile_shift, block[0], block[1]);
    load_rows(this_tile() + tile_shift + ivec2(0, 1), block[2], block[3]);

    // Not a loop, so that the compiler can drop the rows that are already wrong.
#if GENERATIONS > 0
    step_block(0);
#endif
#if GENERATIONS > 1
    step_block(1);
#endif
#if GENERATIONS > 2
    step_block(2);
#endif
#if GENERATIONS > 3
    step_block(3);
#endif

    uvec4 middle[BIT_PLANES];
    for (int p = 0; p < BIT_PLANES; p++) middle[p] = from_rows(block[1].bits[p] >> 8, block[2].bits[p] >> 8);
#ifndef CARRIES_AGES
    middle[0] &= ~dying_in(this_tile());
#endif
    drawn = middle;
}
#endif
