// The *counters*: the last step's counts and the world's values, in a row of twelve texels:
//
//     0  red, white, neutral, legitimate                 4  stress, tension, outcome, the most RED so far
//     1  trampled, suppressed, countered, overthrown     5  the outcome's step, as a wide number
//     2  collapsed, decayed, spawned, rebuilt            6 to 8   the totals of 1 to 3, low words
//     3  converted, to RED, spawned as WHITE, steps      9 to 11  and high words
#include "lib/wide.glsl"
#include "revolution/lib/declarations.glsl"

const int KINDS = 0, CASUALTIES = 1, CHANGES = 2, SIDES = 3;
const int WORLD_VALUES = 4, OUTCOME_STEP = 5, TOTALS = 6, HIGH_TOTALS = 9;
const uint FULL = 1u << 30;  // stress and tension keep 30 binary places

uniform usampler2D counters;

uvec4 counter_texel(int index) { return texelFetch(counters, ivec2(index, 0), 0); }
uint stress() { return counter_texel(WORLD_VALUES).x; }
