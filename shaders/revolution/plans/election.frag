#version 330 core
// The election of phases 4 and 6: a candidate keeps its ballot only if it beats every other within 4.
// Variant: EDGE=1
#include "revolution/lib/ballot.glsl"

uniform usampler2D plans;
out uvec4 winners;

void main() {
    uvec4 own = texelFetch(plans, this_quad(), 0);
    uvec4 votes = own >> VOTES.shift;
    uvec4 matched = uvec4(0u);  // candidates with as many votes or more, itself among them

    // Most quads hold no candidate, and a loop of no iterations is the one thing that every driver skips.
    int rivals_to_read = own == uvec4(0u) ? 0 : 25;
    ivec2 offset = ivec2(-2);
    for (int n = 0; n < rivals_to_read; n++) {
        uvec4 rivals = fetch_quad(plans, offset, 0u) >> VOTES.shift;
        for (int i = 0; i < 4; i++) {
            ivec2 rival = 2 * offset + ivec2(i & 1, i >> 1);
            ivec4 distance = max(abs(rival.x - ivec4(0, 1, 0, 1)), abs(rival.y - ivec4(0, 0, 1, 1)));
            matched += uvec4(lessThanEqual(distance, ivec4(4))) & uvec4(greaterThanEqual(uvec4(rivals[i]), votes));
        }
        offset = offset.x < 2 ? offset + ivec2(1, 0) : ivec2(-2, offset.y + 1);
    }
    winners = uvec4(equal(matched, uvec4(1u))) * own;
}
