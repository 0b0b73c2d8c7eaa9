#version 330 core
// Advances one tile by up to eight generations. Save this file and the running window takes it up.
//
// The fragment loads a *window* of 32 x 24 cells around its tile, one word to a row, and steps the whole
// window in registers. The window's rim lacks neighbours, so one more ring is spoiled each generation;
// after eight the tile in the middle is still exact.
//
//          8     16     8
//       +----+--------+----+
//     8 |    |        |    |   rows[0], rows[1]      each a uvec4 of four rows
//       +----+--------+----+
//     8 |    |  tile  |    |   rows[2], rows[3]
//       +----+--------+----+
//     8 |    |        |    |   rows[4], rows[5]
//       +----+--------+----+
//
// Variant: GENERATIONS=2 PLANE=1 VON_NEUMANN=1 BIRTH=8u SURVIVAL=12u
// Variant: HEXAGONAL=1 FADING=1
// Variant: ISOTROPIC=1
// Variant: ISOTROPIC=1 EXCEPTIONS=arranged(280)
#include "life/ages.glsl"
#include "life/counting.glsl"
#include "life/isotropic.glsl"
#include "life/window.glsl"

#ifndef GENERATIONS
#define GENERATIONS 1
#endif

uniform usampler2D cells;
uniform uint backgrounds;  // bit g: the state of the outside of a plane after g + 1 generations
out uvec4 drawn;

// The next generation of four rows, given the rows above and below each.
uvec4 next_cells(uvec4 above, uvec4 alive, uvec4 below) {
    uvec4 next = apply_rule(above, alive, below);
#ifdef ISOTROPIC
    next ^= exceptional(above, alive, below);
#endif
    return next;
}

uvec4 rows[6];

uvec4 next_rows(uvec4 before, uvec4 these, uvec4 after, int first_row, int generation) {
    uvec4 next = next_cells(uvec4(before.w, these.xyz), these, uvec4(these.yzw, after.x));
#ifdef PLANE
    ivec2 corner = this_tile() * TILE - 8;
    uvec4 inside = columns_between(-corner.x, grid_size.x - corner.x)
                 & rows_between(corner.y + first_row, 0, grid_size.y);
    next = pick(inside, next, uvec4(spread(backgrounds, generation)));
#endif
    return next;
}

void step_window(int generation) {
    rows = uvec4[6](next_rows(rows[0], rows[0], rows[1], 0, generation),
                    next_rows(rows[0], rows[1], rows[2], 4, generation),
                    next_rows(rows[1], rows[2], rows[3], 8, generation),
                    next_rows(rows[2], rows[3], rows[4], 12, generation),
                    next_rows(rows[3], rows[4], rows[5], 16, generation),
                    next_rows(rows[4], rows[5], rows[5], 20, generation));
}

void main() {
    load_wide_rows(cells, this_tile() - ivec2(0, 1), rows[0], rows[1]);
    load_wide_rows(cells, this_tile(), rows[2], rows[3]);
    load_wide_rows(cells, this_tile() + ivec2(0, 1), rows[4], rows[5]);
    for (int generation = 0; generation < GENERATIONS; generation++) step_window(generation);
    drawn = from_rows(rows[2] >> 8, rows[3] >> 8) & ~dying_in(this_tile());
}
