#version 330 core
// Phase 1, survey, second pass: sums along each row.
// Variant: EDGE=1
#include "revolution/lib/sums.glsl"

uniform usampler2D red_status;
layout(location = 0) out uvec4 first;
layout(location = 1) out uvec4 second;

// Adds to each of the quad's places the one `dx` to its right. No sum can overflow its field.
void add_places(uvec4 others, int dx) {
    uvec4 kinds = others & KIND.mask;
    uvec4 red = uvec4(equal(kinds, uvec4(RED))), white = uvec4(equal(kinds, uvec4(WHITE)));
    uvec4 distress = (others >> DISTRESSED.shift) & 1u;
    uint sided = dx == 0 ? 0u : uint(weight(dx)) << (dx > 0 ? 8 : 0);
    first += (red + (white << 16)) * sided;
    second += distress * sided;
    second += red * (uint(abs(dx) <= fear_radius) << ROW_FEAR.shift);
    second += white * (uint(abs(dx) <= support_radius) << ROW_CROWD.shift);
    if (dx == 0) second += (red << RED_HERE.shift) + (white << WHITE_HERE.shift) + (distress << DISTRESS_HERE.shift);
}

void main() {
    first = second = uvec4(0u);
    uvec4 previous = uvec4(0u);
    for (int x = -survey_reach(); x <= survey_reach(); x++) {
        uvec4 quad = fetch_quad(red_status, ivec2(x, 0), WALL);
        add_places(uvec4(previous.y, quad.x, previous.w, quad.z), 2 * x - 1);
        add_places(quad, 2 * x);
        previous = quad;
    }
}
