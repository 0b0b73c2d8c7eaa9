#version 430 core
// Advances the cells by up to four generations, for a rule of range 1 that counts. It is made for graphics cards.
//
// An invocation walks down a *strip*, one element wide (see strips.glsl). For each generation it has a *stage*, which
// keeps the sums of the last two rows in registers. A row that is fed to a stage completes the neighbourhood of the row
// above, so that row's next generation comes out, and is fed to the next stage.
//
//      load row y  -->  stage 0  -->  row y - 1  -->  stage 1  -->  row y - 2  -->  ...  -->  store row y - 4
//                                     1 generation on               2 on                      4 on
//
// So each sum is worked out once, and the only wasted work is four cells at each side and eight rows for each strip.
//
// Variant: BIRTH=8u SURVIVAL=12u GENERATIONS=4 CONWAY=1
// Variant: BIRTH=4u SURVIVAL=24u GENERATIONS=3 HEXAGONAL=1 PLANE=1
// Variant: BIRTH=4u SURVIVAL=0u GENERATIONS=2 VON_NEUMANN=1 FADING=1 AGE_PLANES=2 STATES=4
#include "life/steppers/strips.glsl"
#define STRIPS
#include "life/lib/ages.glsl"
#include "life/lib/counting.glsl"

#ifndef GENERATIONS
#define GENERATIONS 1
#endif
#ifndef AGE_PLANES
#define AGE_PLANES 0
#endif
const int BIT_PLANES = 1 + AGE_PLANES;

layout(std430, binding = 0) restrict readonly buffer Elements { uvec4 elements[]; };
layout(std430, binding = 1) restrict writeonly buffer Next { uvec4 next_elements[]; };

uniform int first_row, end_row;  // of those to write
uniform int strip_rows;  // an even number
uniform ivec2 first_cell;  // where the first element starts, on the grid
uniform uint backgrounds;  // bit g: the state of the outside of a plane after g + 1 generations

struct Row { uvec4 bits[BIT_PLANES]; };
struct Stage {
    RowSum above;
    Row middle;
    RowSum across;  // of `middle`
};

uvec4 on_grid;  // the strip's columns that lie between a plane's walls

Row load(int at) {
    Row row;
    for (int p = 0; p < BIT_PLANES; p++, at += plane_elements) {
        row.bits[p] = with_halo(elements[at - 1], elements[at], elements[at + 1]);
    }
    return row;
}

void store(int at, Row row) {
    for (int p = 0; p < BIT_PLANES; p++) next_elements[at + p * plane_elements] = row.bits[p];
}

uvec4 next_alive(uvec4 alive, RowSum above, RowSum across, RowSum below) {
#ifdef CONWAY
    // Conway's rule in three gates of three inputs, each of which is one instruction on most cards.
    RowSum low = add(above.ones, across.ones, below.ones), high = add(above.twos, across.twos, below.twos);
    uvec4 odd = (low.twos ^ high.ones) | (low.twos & high.twos);
    return pick(low.ones, ~high.twos, alive) & ~(low.ones ^ odd);
#else
    return fate(alive, above, across, below);
#endif
}

// Takes a row, and returns the one above it a generation on. That one is row `y` of the grid.
Row feed(inout Stage stage, Row row, int generation, int y) {
    Row next = stage.middle;
    uvec4 alive = next.bits[0];
    next.bits[0] = next_alive(alive, stage.above, stage.across, sum_below(row.bits[0]));
#ifdef PLANE
    uvec4 inside = y >= 0 && y < grid_size.y ? on_grid : uvec4(0u);
    next.bits[0] = pick(inside, next.bits[0], uvec4(spread(backgrounds, generation)));
#endif
#ifdef FADING
    uvec4 age[8];
    for (int bit = 0; bit < 8; bit++) age[bit] = bit < AGE_PLANES ? next.bits[min(bit + 1, AGE_PLANES)] : uvec4(0u);
    next.bits[0] &= ~dying(age);
    add_to_ages(age, (alive & ~next.bits[0]) | dying(age));
    for (int p = 1; p < BIT_PLANES; p++) next.bits[p] = age[p - 1];
#endif
#if defined(HEXAGONAL) || defined(VON_NEUMANN)
    stage.above = sum_above(alive);
#else
    stage.above = stage.across;
#endif
    stage.middle = row;
    stage.across = three_across(row.bits[0]);
    return next;
}

// Not an array and a loop, which some compilers would keep in memory.
Stage stage0, stage1, stage2, stage3;

// Takes row `y` of the grid, and returns row y - GENERATIONS so many generations on.
Row feed_all(Row row, int y) {
    row = feed(stage0, row, 0, y - 1);
#if GENERATIONS > 1
    row = feed(stage1, row, 1, y - 2);
#endif
#if GENERATIONS > 2
    row = feed(stage2, row, 2, y - 3);
#endif
#if GENERATIONS > 3
    row = feed(stage3, row, 3, y - 4);
#endif
    return row;
}

void main() {
    ivec2 here = invocation();
    int top = first_row + here.y * strip_rows;
    if (top >= end_row) return;

    int left = first_cell.x + here.x * OWN_CELLS;
    for (int w = 0; w < 4; w++) on_grid[w] = columns_between((3 - w - left) >> 2, (3 - w - left + grid_size.x) >> 2);

    Row blank;
    for (int p = 0; p < BIT_PLANES; p++) blank.bits[p] = uvec4(0u);
    RowSum none = RowSum(uvec4(0u), uvec4(0u));
    stage0 = stage1 = stage2 = stage3 = Stage(none, blank, none);

    // Two rows a turn, so that the sums change places without being copied. The next two are loaded meanwhile.
    int at = element_at(here.x, top - GENERATIONS), rows = min(strip_rows, end_row - top);
    Row upper = load(at), lower = load(at + elements_across);
    for (int done = -2 * GENERATIONS; done < rows; done += 2) {
        Row first = upper, second = lower;
        at += 2 * elements_across;
        upper = load(at);
        lower = load(at + elements_across);
        int y = first_cell.y + top + done + GENERATIONS;
        first = feed_all(first, y);
        second = feed_all(second, y + 1);
        if (done >= 0) {
            store(element_at(here.x, top + done), first);
            store(element_at(here.x, top + done + 1), second);
        }
    }
}
