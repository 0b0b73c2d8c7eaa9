#version 330 core
// Advances every world of a batch atlas by one generation, each under its own rule.
//
// A tile finds the eight around it through `links`, so one shader serves tori, planes and open worlds. Where there
// is nothing, a link leads to a blank tile. The last tiles of a grid may be narrower and lower than the rest.
//
// Variant: BIT_PLANES=3 ISOTROPIC=1
#define OWN_RULE 1
#include "life/lib/counting.glsl"
#include "life/lib/isotropic.glsl"
#include "life/batch/tiles.glsl"

// Three texels for each tile. A link is the place of a tile's first texel, x in its low half and y in its high half.
//     (NW, N, NE, N's height)   (W, E, W's width, world)   (SW, S, SE, own width and height)
uniform usampler2D links;
// A row for each world. Bit n of `backgrounds` is the state of empty space after n generations, for n = 0 and 1.
//     (birth, survival, NW and SE count, NE and SW count)   (generations, backgrounds, states, exceptions)   ...
// and then the exceptions of isotropic.glsl.
uniform usampler2D rules;
uniform uint done;  // the generations that earlier draws have taken
layout(location = 0) out uvec4 drawn[BIT_PLANES];

uvec4 alive_at(uint link, int texel) {
    uvec4 state[8] = states_at(ivec2(link & 0xffffu, link >> 16) + ivec2(texel, 0));
    return state[0] & ~dying(state);
}

// Four rows of live cells, and the cells to the west and to the east of each.
struct Rows { uvec4 west, middle, east; };

uint width, west_width;
uint background;  // ALL or 0

Rows fetch_rows(uint west, uint middle, uint east, int texel) {
    uvec4 own = alive_at(middle, texel);
    return Rows((own << 1 | alive_at(west, texel) >> (west_width - 1u)) ^ background, own ^ background,
                (own >> 1 | alive_at(east, texel) << (width - 1u)) ^ background);
}

// For each of four rows the one above it, of which the first is a given row of `before`.
Rows rows_above(Rows these, Rows before, int row) {
    return Rows(uvec4(before.west[row], these.west.xyz), uvec4(before.middle[row], these.middle.xyz),
                uvec4(before.east[row], these.east.xyz));
}

// For each of four rows the one below it. Below the last, which in a low tile need not be the fourth, comes the
// first row of `after`.
Rows rows_below(Rows these, Rows after, uvec4 is_last) {
    return Rows(pick(is_last, after.west.xxxx, these.west.yzww), pick(is_last, after.middle.xxxx, these.middle.yzww),
                pick(is_last, after.east.xxxx, these.east.yzww));
}

// Each cell whose bit is set in `carry` goes on to its next state, which after the last is 0.
void advance_states(inout uvec4 state[8], uvec4 carry, uint states) {
    uvec4 differs = uvec4(0u);
    for (int bit = 0; bit < BIT_PLANES; bit++) {
        state[bit] ^= carry;
        carry &= ~state[bit];
        differs |= state[bit] ^ spread(states, bit);
    }
    for (int bit = 0; bit < BIT_PLANES; bit++) state[bit] &= differs;
}

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy), link_texel = ivec2(place.x / TEXELS * 3, place.y);
    int texel = place.x % TEXELS;
    uvec4 north = texelFetch(links, link_texel, 0), beside = texelFetch(links, link_texel + ivec2(1, 0), 0),
          south = texelFetch(links, link_texel + ivec2(2, 0), 0);
    uvec4 rule = texelFetch(rules, ivec2(0, beside.w), 0);
    uvec4 schedule = texelFetch(rules, ivec2(1, beside.w), 0);
    birth = rule.x;
    survival = rule.y;
    background = spread(schedule.y, int(done & 1u));
    width = south.w & 0xffffu;
    west_width = beside.z;
    ivec4 rows_left = int(south.w >> 16) - (4 * texel + ivec4(1, 2, 3, 4));  // below each of ours, in this tile

    // The row before ours and the row after are in this tile, or else in the next.
    uvec3 own = uvec3(beside.x, uint(place.x - texel) | uint(place.y) << 16, beside.y);
    uvec3 upper = texel > 0 ? own : north.xyz, lower = rows_left.w > 0 ? own : south.xyz;
    int row = (texel > 0 ? 4 * texel : int(north.w)) - 1;
    Rows before = fetch_rows(upper.x, upper.y, upper.z, row / 4);
    Rows these = fetch_rows(own.x, own.y, own.z, texel);
    Rows after = fetch_rows(lower.x, lower.y, lower.z, rows_left.w > 0 ? texel + 1 : 0);

    Rows above = rows_above(these, before, row & 3);
    Rows below = rows_below(these, after, uvec4(uvec3(equal(rows_left.xyz, ivec3(0))) * ALL, ALL));

    uvec4 lives = fate(these.middle, add(above.west & rule.z, above.middle, above.east & rule.w),
                       add(these.west, these.middle, these.east),
                       add(below.west & rule.w, below.middle, below.east & rule.z));
#ifdef ISOTROPIC
    around = uvec4[9](above.west & rule.z, above.middle, above.east & rule.w, these.west, these.east,
                      below.west & rule.w, below.middle, below.east & rule.z, these.middle);
    for (int i = 0; i < int(schedule.w); i++) lives ^= arranged(int(texelFetch(rules, ivec2(2 + i, beside.w), 0).x));
#endif
    lives ^= spread(schedule.y, int(~done & 1u));

    uvec4 state[8] = states_at(place);
    uvec4 inside = uvec4(~rows_left >> 31) & low_bits(int(width));
    uvec4 changes = dying(state) | (state[0] ^ lives);
    advance_states(state, done < schedule.x ? changes & inside : uvec4(0u), schedule.z);
    for (int bit = 0; bit < BIT_PLANES; bit++) drawn[bit] = state[bit];
}
