// What the world carries, in a row of six texels:
//
//     0  red, white, neutral, legitimate            3  converted
//     1  trampled, suppressed, countered, overthrown   4  stress, tension, outcome
//     2  collapsed, decayed, spawned, rebuilt          5  the outcome's step, as a wide number
#include "lib/wide.glsl"
#include "revolution/declarations.glsl"

const int KINDS = 0, CASUALTIES = 1, CHANGES = 2, MOOD = 4, OUTCOME_STEP = 5;
const uint FULL = 1u << 30;  // stress and tension keep 30 binary places

uniform usampler2D world;

uvec4 world_texel(int index) { return texelFetch(world, ivec2(index, 0), 0); }
uint stress() { return world_texel(MOOD).x; }
