#version 330 core
// Advances every world of a batch atlas by up to four generations, each under its own rule.
//
// A fragment loads its part of a tile with a halo of four cells, which makes rows of 32, and steps that *window* in
// registers. Wrong cells come in from the window's edge, one further in each generation, and so never reach the part.
//
// A tile finds the eight around it through its links. In an open world a link to nothing leads to a blank tile.
//
// GRID     The worlds are tori or planes. Their tiles are spread evenly, and may overlap, so that all are whole at any
//          size. A tile *owns* its cells up to where the next begins, and holds copies of those after.
// UNEVEN   They overlap from top to bottom, so that a halo may begin at any row.
// ARRANGED Some rule is hexagonal, von Neumann or isotropic.
// READS    It also draws readings of each generation, for fold.frag.
//
// Variant: BIT_PLANES=2 GRID=1 UNEVEN=1 ARRANGED=1 READS=1
// Variant: BIT_PLANES=8 GRID=1 READS=1
#define OWN_RULE 1
#include "lib/hash_rng.glsl"
#include "life/lib/counting.glsl"
#include "life/lib/isotropic.glsl"
#include "life/batch/tiles.glsl"

const int HALO = 4;
#define QUARTERS ((BIT_PLANES + 3) / BIT_PLANES)  // in a part
#define SLICES (QUARTERS + 2)  // of four rows, in the window

// Loops that are written out. Mesa would keep these as loops, and so the window in memory, at a fifth of the speed.
#define TURN(n, index, count, code) if (n < count) { const int index = n < count ? n : 0; code; }
#define TURNS(n, index, count, code) TURN(n, index, count, code) TURN(n + 1, index, count, code)
#define EACH(index, count, code) TURNS(0, index, count, code) TURNS(2, index, count, code) MORE(index, count, code)
#define MORE(index, count, code) TURNS(4, index, count, code) TURNS(6, index, count, code)

// For each tile (NW, N, NE, W), (E, SW, S, SE) and (world, left, top, overlaps). See `overlap` for the last.
uniform usampler2D links0, links1, links2;
// For each world (birth, survival, NW and SE count, NE and SW count), (generations, backgrounds, states, exceptions),
// and then the exceptions of isotropic.glsl. Bit n of `backgrounds` is the state of empty space after n generations,
// for n = 0 and 1.
uniform usampler2D rules;
uniform int rule_texels;  // for each world
uniform int done;  // the generations that earlier draws have taken, which are even

#ifdef READS
// After the cells come four readings, each with a generation in each channel: two hashes, a bit for each used column,
// and a bit for each used row with the population above them. A blank part gives zeros.
layout(location = 0) out uvec4 drawn[8];
#else
layout(location = 0) out uvec4 drawn[4];
#endif

uvec4 tile;  // its third link
uvec4 window[SLICES * BIT_PLANES];  // by slice and then by bit plane

const int WEST = 0, EAST = 1, OWNED_WIDTH = 2, NORTH = 3, SOUTH = 4, OWNED_HEIGHT = 5;

// The column or row, in the tile on some side, at which the halo on that side begins. Or the size of what is owned.
int overlap(int which) {
#ifdef UNEVEN
    if (which >= NORTH) return int(tile.w >> (5 * which)) & 31;
#endif
#ifdef GRID
    if (which < NORTH) return int(tile.w >> (5 * which)) & 31;
#endif
    return int[6](WIDTH - HALO, 0, WIDTH, HEIGHT - HALO, 0, HEIGHT)[which];
}

uvec4 fetch_quarter(uint link, int quarter, int plane) {
    int texel = quarter * BIT_PLANES + plane, part = int(link) * BIT_PLANES + (BIT_PLANES == 1 ? 0 : texel >> 2);
    uvec4 rows = cells_at(part, plane & 3);
    for (int layer = plane + BIT_PLANES; layer < 4; layer += BIT_PLANES) {  // the others that this bit plane is in
        uvec4 there = cells_at(part, layer);
        rows = layer == (texel & 3) ? there : rows;
    }
    return rows;
}

// Four rows of the window, from a tile and the two beside it.
uvec4 fetch_slice(uvec3 links, int quarter, int plane) {
    return (fetch_quarter(links.x, quarter, plane) >> overlap(WEST) & 15u)
         | fetch_quarter(links.y, quarter, plane) << HALO
         | fetch_quarter(links.z, quarter, plane) >> overlap(EAST) << (HALO + WIDTH);
}

// The same from any row on.
uvec4 fetch_halo(uvec3 links, int row, int plane) {
    uvec4 rows = fetch_slice(links, row >> 2, plane);
#ifdef UNEVEN
    uvec4 next = fetch_slice(links, (row + 3) >> 2, plane);
    uvec4 is_odd = uvec4(spread(uint(row), 0));
    rows = pick(is_odd, uvec4(rows.yzw, next.x), rows);
    next = pick(is_odd, next.yzww, next);
    rows = pick(uvec4(spread(uint(row), 1)), uvec4(rows.zw, next.xy), rows);
#endif
    return rows;
}

uniform ivec2 walls;  // the size of a plane, or zeros on a torus

// The cells of the window, in four rows from one of the tile's, that are not beyond a wall.
uvec4 inside(int row) {
#ifdef GRID
    ivec4 y = int(tile.z) + row + ivec4(0, 1, 2, 3);
    uint columns = low_bits(walls.x - int(tile.y) + HALO) & ~low_bits(HALO - int(tile.y));
    return walls.x == 0 ? uvec4(ALL) : uvec4((~y & (y - walls.y)) >> 31) & columns;
#else
    return uvec4(ALL);
#endif
}

// Loads one bit plane of the window around the part of a tile that begins at some quarter.
void load_window(int index, int first, int plane) {
    uvec4 before = item(links0, index), after = item(links1, index);
    uvec3 own = uvec3(before.w, uint(index), after.x);
    bool is_top = first == 0, is_bottom = first + QUARTERS == 4;
    window[plane] = fetch_halo(is_top ? before.xyz : own, is_top ? overlap(NORTH) : 4 * first - 4, plane);
    EACH(quarter, QUARTERS, window[(quarter + 1) * BIT_PLANES + plane] = fetch_slice(own, first + quarter, plane))
    window[(SLICES - 1) * BIT_PLANES + plane] =
        fetch_halo(is_bottom ? after.yzw : own, is_bottom ? overlap(SOUTH) : 4 * (first + QUARTERS), plane);
    EACH(slice, SLICES, window[slice * BIT_PLANES + plane] &= inside(4 * (first + slice) - HALO))
}

uvec4 dying(int slice) {
    uvec4 found = uvec4(0u);
    for (int plane = 1; plane < BIT_PLANES; plane++) found |= window[slice * BIT_PLANES + plane];
    return found;
}

// Each cell whose bit is set in `carry` goes on to its next state, which after the last is 0.
void advance_states(int slice, uvec4 carry, uint states) {
#if BIT_PLANES == 1
    window[slice] ^= carry;
#else
    uvec4 differs = uvec4(0u);
    for (int plane = 0; plane < BIT_PLANES; plane++) {
        window[slice * BIT_PLANES + plane] ^= carry;
        carry &= ~window[slice * BIT_PLANES + plane];
        differs |= window[slice * BIT_PLANES + plane] ^ spread(states, plane);
    }
    for (int plane = 0; plane < BIT_PLANES; plane++) window[slice * BIT_PLANES + plane] &= differs;
#endif
}

// One generation of the window, whose part begins at a row of the tile.
void step_window(int generation, int row, uvec2 corners, uvec4 schedule) {
    uvec4 alive[SLICES], above[SLICES], below[SLICES], lives[SLICES];
    for (int slice = 0; slice < SLICES; slice++) {
        alive[slice] = (window[slice * BIT_PLANES] & ~dying(slice)) ^ spread(schedule.y, generation & 1);
    }
    for (int slice = 0; slice < SLICES; slice++) {
        uvec4 up = above[slice] = uvec4(alive[max(slice - 1, 0)].w, alive[slice].xyz);
        uvec4 down = below[slice] = uvec4(alive[slice].yzw, alive[min(slice + 1, SLICES - 1)].x);
#ifdef ARRANGED
        lives[slice] = fate(alive[slice], add(west(up) & corners.x, up, east(up) & corners.y),
                            three_across(alive[slice]), add(west(down) & corners.y, down, east(down) & corners.x));
#else
        lives[slice] = apply_rule(up, alive[slice], down);
#endif
    }
#ifdef ARRANGED
    for (int exception = 0; exception < int(schedule.w); exception++) {
        int arrangement = int(item(rules, int(tile.x) * rule_texels + 2 + exception).x);
        for (int slice = 0; slice < SLICES; slice++) {
            uvec4 up = above[slice], middle = alive[slice], down = below[slice];
            around = uvec4[9](west(up) & corners.x, up, east(up) & corners.y, west(middle), east(middle),
                              west(down) & corners.y, down, east(down) & corners.x, middle);
            lives[slice] ^= arranged(arrangement);
        }
    }
#endif
    uint is_due = done + generation < int(schedule.x) ? ALL : 0u;
    for (int slice = 0; slice < SLICES; slice++) {
        uvec4 next = lives[slice] ^ spread(schedule.y, ~generation & 1);
        uvec4 changes = dying(slice) | (window[slice * BIT_PLANES] ^ next);
        advance_states(slice, changes & inside(row + 4 * slice - HALO) & is_due, schedule.z);
    }
}

// The four readings of the cells that the part owns. Its hashes depend on where it lies.
uvec4 read_window(int row) {
    uint population = 0u, columns = 0u, rows = 0u;
    uvec4 hash = uvec4(0u);
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
        int top = row + 4 * quarter;
        uvec4 owned = uvec4((top + ivec4(0, 1, 2, 3) - overlap(OWNED_HEIGHT)) >> 31) & low_bits(overlap(OWNED_WIDTH));
        uvec4 held = uvec4(0u);
        for (int plane = 0; plane < BIT_PLANES; plane++) {
            uvec4 bits = window[(quarter + 1) * BIT_PLANES + plane] >> HALO & owned;
            held |= bits;
            hash = (hash + bits) * 0x7feb352du;
            hash ^= hash.yzwx >> 15;
        }
        population += count_bits(held);
        columns |= used_columns(held);
        rows |= used_rows(held) << top;
    }
    uint one = mix32(hash.x + mix32(hash.y)), other = mix32(hash.z + mix32(hash.w + one));
    uint place = mix32(mix32(tile.y) + tile.z + uint(row));
    return uvec4(mix32(one + other) * (place | 1u), other * (mix32(place) | 1u), columns, rows | population << HEIGHT);
}

void main() {
    int index = own_index() / BIT_PLANES, first_texel = 4 * (own_index() % BIT_PLANES);
    int first = BIT_PLANES == 1 ? 0 : first_texel / BIT_PLANES;  // of its quarters
    tile = item(links2, index);
    uvec4 rule = item(rules, int(tile.x) * rule_texels), schedule = item(rules, int(tile.x) * rule_texels + 1);
    birth = rule.x;
    survival = rule.y;

    EACH(plane, BIT_PLANES, load_window(index, first, plane))

    // With eight bit planes two parts step the same cells. The second keeps the high bits, and gives no readings.
    bool is_second = BIT_PLANES == 8 && first_texel % 8 != 0;
    uvec4 readings[4] = uvec4[4](uvec4(0u), uvec4(0u), uvec4(0u), uvec4(0u));
    for (int generation = 0; generation < HALO; generation++) {
        step_window(generation, 4 * first, rule.zw, schedule);
#ifdef READS
        uvec4 reading = is_second ? uvec4(0u) : read_window(4 * first);
        for (int kind = 0; kind < 4; kind++) readings[kind] = uvec4(readings[kind].yzw, reading[kind]);
#endif
    }
    for (int layer = 0; layer < 4; layer++) {
        uvec4 rows = is_second ? window[BIT_PLANES + (4 + layer) % BIT_PLANES] : window[BIT_PLANES + layer];
        drawn[layer] = rows >> HALO & low_bits(WIDTH);
#ifdef READS
        drawn[4 + layer] = readings[layer];
#endif
    }
}
