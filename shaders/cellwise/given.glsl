// What a model's code can use, besides its own names. docs/models.md describes each helper.
// The twin of src/ferment/models/cellwise/given.py. Seeds must give the same worlds in every release.

#include "lib/dice.glsl"
#include "lib/wide.glsl"
#include "cellwise/stored.glsl"

ivec2 place;
vec3 background = vec3(0.0);  // the theme's, in `colour`
uniform ivec2 size;
uniform int generation;  // the one being made, modulo 2^31, and 0 in `start`
uniform uvec2 dice_key;
uniform uint shared_key;
uniform usampler2D totals;
uint place_bits;  // its own random ones

#ifdef PLANE
const bool wraps = false;
#else
const bool wraps = true;
#endif

void go_to(ivec2 cell) {
    place = cell;
    place_bits = roll(dice_key, cell);
}

// Loops. The condition of each asks may_loop first, so none runs without end. The limit lies just below
// llvmpipe's own, which gives no sign.

const int MOST_TURNS = 65000;
const uint IN_HELPER = ALL;
int turns = 0;
uint cut_line = 0u;

bool may_loop(uint line) {
    turns++;
    cut_line = turns == MOST_TURNS + 1 ? line : cut_line;
    return turns <= MOST_TURNS;
}

// Neighbours

bool inside(int dx, int dy) { return wraps || all(lessThan(uvec2(place + ivec2(dx, dy)), uvec2(size))); }

Cell at(int dx, int dy) { return as_cell(fetch_words(place + ivec2(dx, dy), inside(dx, dy))); }

// Each field has its own count_by_FIELD, in names.glsl.
#define count(field, value) count_by_##field(value)
#define count_within(field, value, radius) count_by_##field(value, radius)
#define ROW(f, dy, v) (f(-1, dy, v) + f(0, dy, v) + f(1, dy, v))
#define AROUND(f, v) (ROW(f, -1, v) + f(-1, 0, v) + f(1, 0, v) + ROW(f, 1, v))
#define SPAN(d, radius) for (int d = -radius; may_loop(IN_HELPER) && d <= radius; d++)
#define SQUARE(dx, dy, radius) SPAN(dy, radius) SPAN(dx, radius)

#define total(name) uintBitsToFloat(texelFetch(totals, ivec2(total_at_##name, 0), 0).z)

// Chance

uint draw(uint rolled, int n) { return mix32(rolled + uint(n) * 0x9e3779b9u); }
float fraction(uint drawn) { return float(int(drawn >> 8)) * (1.0 / 16777216.0); }

float random(int n) { return fraction(draw(place_bits, n)); }
float random_shared(int n) { return fraction(draw(shared_key, n)); }
float random_at(int dx, int dy, int n) { return fraction(draw(roll(dice_key, wrap(place + ivec2(dx, dy), size)), n)); }

#include "cellwise/claim.glsl"
