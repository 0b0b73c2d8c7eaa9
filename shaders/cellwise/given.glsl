// What a cell model's code can use, besides its parameters and its states in capitals.
// The twin of Given in src/ferment/models/cellwise/reference.py.

#include "lib/bits.glsl"
#include "lib/dice.glsl"
#include "lib/wide.glsl"
#include "cellwise/cell.glsl"

ivec2 place;
uniform ivec2 size;
uniform int generation;  // the one being made, modulo 2^31, and 0 in `start`
uniform bool wraps;
uniform uvec2 dice_key;

// False beyond the edge of a plane.
bool inside(int dx, int dy) {
    ivec2 there = place + ivec2(dx, dy);
    return wraps || there == clamp(there, ivec2(0), size - 1);
}

// A cell as the phase before left it, and all zeros beyond a plane. y points down.
Cell at(int dx, int dy) { return fetch_cell(wrap(place + ivec2(dx, dy), size), inside(dx, dy)); }

// This cell's nth draw of this step, from 0 up to 1. Every phase gets the same.
float random(int n) { return float(mix32(roll(dice_key, place) + uint(n) * 0x9e3779b9u) >> 8) / 16777216.0; }

// How many other cells in the square of a radius have a value in a field. Places beyond a plane never count.
#define count_within(field, value, radius) count_by_##field(value, radius)
#define count(field, value) count_by_##field(value, 1)
