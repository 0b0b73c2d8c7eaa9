#version 330 core
// The fast survey, first pass: where RED, WHITE and distress are, as bits. See bit_rows.glsl.
// Variant: EDGE=1
#include "revolution/fast/bit_rows.glsl"

uniform usampler2D red_status;
layout(location = 0) out uvec4 red;
layout(location = 1) out uvec4 white;
layout(location = 2) out uvec4 distress;

uvec2 as_bits(uvec4 members, int quad) { return (members.xz | members.yw << 1) << (2 * quad); }

uvec4 with_mirror(uvec2 rows) {
    uvec2 mirror = rows >> 16 | rows << 16;
    mirror = (mirror >> 8 & 0x00ff00ffu) | (mirror & 0x00ff00ffu) << 8;
    mirror = (mirror >> 4 & 0x0f0f0f0fu) | (mirror & 0x0f0f0f0fu) << 4;
    mirror = (mirror >> 2 & 0x33333333u) | (mirror & 0x33333333u) << 2;
    return uvec4(rows, (mirror >> 1 & 0x55555555u) | (mirror & 0x55555555u) << 1);
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy), last = (grid_size - 1) / 2 + SIGHT_QUADS;
    uvec2 reds = uvec2(0u), whites = uvec2(0u), distressed = uvec2(0u);
    for (int i = 0; i < 16; i++) {
        ivec2 quad = min(ivec2(8 * texel.x + i, texel.y) - SIGHT_QUADS, last);
        uvec4 statuses = fetch_quad(red_status, quad - texel, WALL);
        reds |= as_bits(uvec4(equal(statuses & KIND.mask, uvec4(RED))), i);
        whites |= as_bits(uvec4(equal(statuses & KIND.mask, uvec4(WHITE))), i);
        distressed |= as_bits(statuses >> DISTRESSED.shift & 1u, i);
    }
    red = with_mirror(reds);
    white = with_mirror(whites);
    distress = with_mirror(distressed);
}
