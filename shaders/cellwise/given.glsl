// What a model's code can use, besides its own names. docs/models.md describes each helper.
// The twin of src/ferment/models/cellwise/reference/given.py. Seeds must give the same worlds in every release.

#include "lib/hash_rng.glsl"
#include "lib/wide.glsl"
#include "cellwise/stored.glsl"
#include "cellwise/loops.glsl"
#include "cellwise/remainder.glsl"

ivec2 place;
vec3 background = vec3(0.0);  // the theme's, in `colour`
uniform ivec2 size;
uniform int generation;  // the one being made, modulo 2^31, and 0 in `start`
uniform uvec2 dice_key, shared_key;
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

// Its members have the prefix that all of a model's own names get.
struct Stroke { float own0weight; vec2 own0motion; };

// It comes with the model's code, and sets the global arrays that have no first value.
void zero_globals();

// Neighbours

bool inside(int dx, int dy) { return wraps || all(lessThan(uvec2(place + ivec2(dx, dy)), uvec2(size))); }

Cell at(int dx, int dy) { return as_cell(fetch_words(place + ivec2(dx, dy), inside(dx, dy))); }

bool inside_offset(ivec2 offset) { return inside(offset.x, offset.y); }
Cell at_offset(ivec2 offset) { return at(offset.x, offset.y); }

// count and count_within become a field's own count_by_FIELD, in names.glsl.
#define ROW(f, dy, v) (f(-1, dy, v) + f(0, dy, v) + f(1, dy, v))
#define AROUND(f, v) (ROW(f, -1, v) + f(-1, 0, v) + f(1, 0, v) + ROW(f, 1, v))
#define SPAN(d, radius) for (int d = -radius; may_loop(IN_HELPER) && d <= radius; d++)
#define SQUARE(dx, dy, radius) SPAN(dy, radius) SPAN(dx, radius)

float total_at(int number) { return uintBitsToFloat(texelFetch(totals, ivec2(number, 0), 0).z); }

// Chance

uint draw(uint rolled, int n) { return mix32(rolled + uint(n) * 0x9e3779b9u); }
float fraction(uint drawn) { return float(int(drawn >> 8)) * (1.0 / 16777216.0); }

float random(int n) { return fraction(draw(place_bits, n)); }
float random_shared(int n) { return fraction(draw(shared_key.x, n)); }
float random_at(int dx, int dy, int n) { return fraction(draw(roll(dice_key, wrap(place + ivec2(dx, dy), size)), n)); }

// Colours

vec3 on_ground(vec4 ink) { return ink.rgb + background * (1.0 - ink.a); }

#include "cellwise/claim.glsl"
#include "cellwise/inputs.glsl"
#include "cellwise/convolve/result.glsl"
#include "view/scale.glsl"
#ifdef SHADERTOY
#include "cellwise/shadertoy.glsl"
#endif
