#version 330 core
// The fast survey, second pass: surveys each quad as if no RED were in view, and gives it its level in the mask.
//
// The level is the distance to the nearest RED, up to FARTHEST. Beyond that it tells whether a NEUTRAL is here.
#include "revolution/fast/bit_rows.glsl"

uniform usampler2D red_status, red_rows, white_rows;
out uvec4 surveyed;

const int LEVELS = 16;  // as in src/ferment/gl/mask.py
const int FARTHEST = 5, NEUTRAL_TOO = 6;  // as in src/ferment/models/revolution/gpu/passes.py

int distance_to_red() {
    int nearest = LEVELS;
    for (int down = -in_quads(FARTHEST); down <= in_quads(FARTHEST); down++) {
        uvec4 rows = rows_of(red_rows, down);
        uvec2 either_side = (rows.xy | rows.zw) & 0x1ffu;
        ivec2 across = 9 - ivec2(bit_length(either_side.x), bit_length(either_side.y));
        ivec2 apart = max(across, max(2 * down + ivec2(-1, 0), -2 * down - ivec2(0, 1)));
        nearest = min(nearest, min(apart.x, apart.y));
    }
    return nearest;
}

void main() {
    ivec4 crowd = count_within(white_rows, support_radius);
    uint no_pulls = set(set(set(0u, TOWARD_RED, NO_DIRECTION), WHITE_HEADING, NO_DIRECTION), DISTRESS_HEADING, NO_DIRECTION);
    surveyed = no_pulls | uvec4(crowd) << CROWD.shift | uvec4(greaterThan(crowd, ivec4(base_allies))) << BOLD.shift;

    bool has_neutral = any(equal(texelFetch(red_status, this_quad(), 0) & KIND.mask, uvec4(NEUTRAL)));
    int red = distance_to_red(), level = red <= FARTHEST ? red : has_neutral ? NEUTRAL_TOO : LEVELS;
    gl_FragDepth = float(level) / float(LEVELS);
}
