// What the world carries, in a row of twelve texels:
//
//     0  red, white, neutral, legitimate                 4  stress, tension, outcome, the most RED so far
//     1  trampled, suppressed, countered, overthrown     5  the outcome's step, as a wide number
//     2  collapsed, decayed, spawned, rebuilt            6 to 8   the totals of 1 to 3, low words
//     3  converted, to RED, spawned as WHITE, steps      9 to 11  and high words
#include "lib/wide.glsl"
#include "revolution/lib/declarations.glsl"

const int KINDS = 0, CASUALTIES = 1, CHANGES = 2, SIDES = 3, MOOD = 4, OUTCOME_STEP = 5, TOTALS = 6, HIGH_TOTALS = 9;
const uint FULL = 1u << 30;  // stress and tension keep 30 binary places

uniform usampler2D world;

uvec4 world_texel(int index) { return texelFetch(world, ivec2(index, 0), 0); }
uint stress() { return world_texel(MOOD).x; }
