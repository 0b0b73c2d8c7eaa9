// How the grid is stored, and how a fragment sees its surroundings.
//
// A texel is a *quad* of 2 x 2 places, a word each. A fragment draws one quad, and calls its pass's rule
// once for each place. Places are named by their offset from the quad's top left, so nine fetches give the
// *nearby* words, in which each of the four can look two places in any direction:
//
//          -2 -1   0  1   2  3
//     -2    .  . | .  . | .  .
//     -1    .  . | .  . | .  .
//      0    .  . | x  y | .  .
//      1    .  . | z  w | .  .
//      2    .  . | .  . | .  .
//      3    .  . | .  . | .  .
//
// Keep offsets constant, as in a loop over DIRECTIONS. The compiler then holds them in registers,
// shares work between the four places, and drops the fetches that a rule does not use.
#include "lib/hash_rng.glsl"
#include "revolution/lib/cell.glsl"

uniform ivec2 grid_size;
uniform bool wraps;

#define EACH_PLACE(rule) uvec4(rule(ivec2(0, 0)), rule(ivec2(1, 0)), rule(ivec2(0, 1)), rule(ivec2(1, 1)))

ivec2 this_quad() { return ivec2(gl_FragCoord.xy); }
ivec2 place(ivec2 p) { return 2 * this_quad() + p; }
uint word_of(uvec4 quad, ivec2 p) { return quad[(p.x & 1) + 2 * (p.y & 1)]; }

// For values less than one period out of range.
ivec2 wrap_once(ivec2 value, ivec2 period) {
    return value + ((value >> 31) & period) - (((period - 1 - value) >> 31) & period);
}

bool on_grid(ivec2 p) { return wrap_once(place(p), grid_size) == place(p); }

#ifdef EDGE
// Near an edge that quads do not line up with, each place is found on its own.
uint fetch_word(usampler2D words, ivec2 p, uint outside) {
    ivec2 found = wrap_once(place(p), grid_size);
    uvec4 quad = texelFetch(words, found >> 1, 0);
    uvec2 row = (found.y & 1) == 0 ? quad.xy : quad.zw;
    return wraps || found == place(p) ? ((found.x & 1) == 0 ? row.x : row.y) : outside;
}

uvec4 fetch_quad(usampler2D words, ivec2 offset, uint outside) {
    ivec2 p = 2 * offset;
    return uvec4(fetch_word(words, p, outside), fetch_word(words, p + ivec2(1, 0), outside),
                 fetch_word(words, p + ivec2(0, 1), outside), fetch_word(words, p + 1, outside));
}
#else
uvec4 fetch_quad(usampler2D words, ivec2 offset, uint outside) {
    return texelFetch(words, wrap_once(this_quad() + offset, grid_size >> 1), 0);
}
#endif

struct Nearby { uvec4 quads[9]; };

// `outside` is the word beyond the edge of a plane.
Nearby load_nearby(usampler2D words, uint outside) {
    Nearby nearby;
    for (int i = 0; i < 9; i++) nearby.quads[i] = fetch_quad(words, ivec2(i % 3, i / 3) - 1, outside);
    return nearby;
}

uint at(Nearby nearby, ivec2 p) { return word_of(nearby.quads[(p.x + 2) / 2 + (p.y + 2) / 2 * 3], p); }

// The word one step from `p` in a direction that is not a constant, or `otherwise` for NO_DIRECTION.
uint ahead(Nearby nearby, ivec2 p, int direction, uint otherwise) {
    uint found = otherwise;
    for (int d = 0; d < 8; d++) found = d == direction ? at(nearby, p + DIRECTIONS[d]) : found;
    return found;
}

// Random numbers belong to the place of the cell that acts. `key` stands for the seed, the step and the purpose.
uint roll_at(uvec2 key, ivec2 p) { return roll(key, place(p)); }
bool chance_at(uvec2 key, ivec2 p, uint probability) { return chance(roll_at(key, p), probability); }
