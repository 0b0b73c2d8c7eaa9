#version 330 core
// A rule table: one generation of one tile. Each cell walks the table's decision tree, in which the state of one
// neighbour after another picks the next branch. Where the tree is small, JOINED of those levels are one lookup.
//
// Four rows are walked side by side, from left to right, with their cells and neighbours in `around`:
//
//     0 1 2
//     3 4 5        ORDER lists these as the tree asks for them.
//     6 7 8
//
// Variant: FADING=1 AGE_PLANES=2 STATES=4 INPUTS=9 ORDER=4,1,2,5,8,7,6,3,0 JOINED=3 MANY_TREES=1 PLANE=1 PLACED=1
#include "life/lib/states.glsl"
#include "life/lib/walls.glsl"

#ifndef INPUTS
#define INPUTS 5
#define ORDER 4, 1, 5, 7, 3
#define JOINED 1
#endif
#ifndef FADING
#define AGE_PLANES 0
#define STATES 2
#endif
const int PLANES = AGE_PLANES < 8 ? 1 + AGE_PLANES : 8;  // that one draw can write
const int STATE_BITS = STATES > 1 << AGE_PLANES ? AGE_PLANES + 1 : AGE_PLANES;
const int order[INPUTS] = int[](ORDER);

uniform usampler2D branches;  // see src/ferment/models/life/gpu/steppers/rule_table.py
uniform uint tree_count;
uniform int first_plane;
uniform bool fills_space;
layout(location = 0) out uvec4 drawn[PLANES];

// Four rows, from the column left of the tile to the one right of it.
struct Rows { uvec4 bit[STATE_BITS]; };

void load_rows(ivec2 tile, out Rows upper, out Rows lower) {
    uvec4 west[8] = states_in(tile - ivec2(1, 0)), middle[8] = states_in(tile), east[8] = states_in(tile + ivec2(1, 0));
    for (int b = 0; b < STATE_BITS; b++) {
        upper.bit[b] = (upper_rows(west[b]) >> 15) | (upper_rows(middle[b]) << 1) | ((east[b] & 1u) << 17);
        lower.bit[b] = (lower_rows(west[b]) >> 15) | (lower_rows(middle[b]) << 1) | ((lower_rows(east[b]) & 1u) << 17);
    }
}

uvec4 states_at(Rows rows, int column) {
    uvec4 states = uvec4(0u);
    for (int b = 0; b < STATE_BITS; b++) states |= ((rows.bit[b] >> column) & 1u) << b;
    return states;
}

uint branch(uint number) { return texelFetch(branches, ivec2(number & 4095u, number >> 12), 0).x; }

uvec4 walk(uint root, uvec4 around[9]) {
    uvec4 node = uvec4(root), choice = uvec4(0u);
    for (int level = 0; level < INPUTS; level++) {
        choice = choice * uint(STATES) + around[order[level]];
        if ((level + 1) % JOINED == 0 || level + 1 == INPUTS) {
            node += choice;
            node = uvec4(branch(node.x), branch(node.y), branch(node.z), branch(node.w));
            choice = uvec4(0u);
        }
    }
    return node;
}

// Where a tree has no match, the next one is asked.
uvec4 first_match(uint first_root, uvec4 around[9]) {
    uvec4 leaf = walk(first_root, around);
#ifdef MANY_TREES
    for (uint tree = 1u; tree < tree_count && any(equal(leaf, uvec4(0u))); tree++)
        leaf |= uvec4(equal(leaf, uvec4(0u))) * walk(branch(tree), around);
#endif
    return leaf;
}

// The planes of four rows, given the four before and the four after.
uvec4[PLANES] next_rows(Rows before, Rows these, Rows after) {
    Rows above, below;
    uvec4 anything = uvec4(0u);
    for (int b = 0; b < STATE_BITS; b++) {
        above.bit[b] = uvec4(before.bit[b].w, these.bit[b].xyz);
        below.bit[b] = uvec4(these.bit[b].yzw, after.bit[b].x);
        anything |= above.bit[b] | below.bit[b];
    }
    uvec4 around[9], next[PLANES];
    for (int p = 0; p < PLANES; p++) next[p] = uvec4(0u);
    for (int x = 0; x < 2; x++) {
        around[1 + x] = states_at(above, x);
        around[4 + x] = states_at(these, x);
        around[7 + x] = states_at(below, x);
    }
    uint first_root = branch(0u);
    int columns = fills_space || anything != uvec4(0u) ? TILE.x : 0;
    for (int x = 0; x < columns; x++) {
        around = uvec4[9](around[1], around[2], states_at(above, x + 2),
                          around[4], around[5], states_at(these, x + 2),
                          around[7], around[8], states_at(below, x + 2));
        uvec4 leaf = first_match(first_root, around) >> first_plane;
        for (int p = 0; p < PLANES; p++) next[p] |= ((leaf >> p) & 1u) << x;
    }
    return next;
}

void main() {
    Rows unused, before, upper, lower, after;
    load_rows(this_tile() - ivec2(0, 1), unused, before);
    load_rows(this_tile(), upper, lower);
    load_rows(this_tile() + ivec2(0, 1), after, unused);
    uvec4 top[PLANES] = next_rows(before, upper, lower), bottom[PLANES] = next_rows(upper, lower, after);
    uvec4 tile[PLANES];
    for (int p = 0; p < PLANES; p++) tile[p] = from_rows(top[p], bottom[p]) & within_walls();
    drawn = tile;
}
