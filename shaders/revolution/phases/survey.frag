#version 330 core
// Phase 1, survey, last pass: sums down each column, and records fear, allies and the pulls for each place.
// Variant: EDGE=1
#include "revolution/lib/record.glsl"

uniform usampler2D rows, more_rows;
out uvec4 surveyed;

ivec4 get4(uvec4 words, Field field) { return ivec4((words >> field.shift) & field.mask); }

void add_row(inout Pull pull, uvec4 sides, ivec4 here, int dy) {
    ivec4 left = ivec4(sides & 255u), right = ivec4((sides >> 8) & 255u);
    pull.x += (right - left) * weight(dy);
    pull.y += (left + right + (here << sight)) * (sign(dy) * weight(dy));
}

void add_rows(uvec4 first, uvec4 second, int dy) {
    add_row(red_pull, first, get4(second, RED_HERE), dy);
    add_row(white_pull, first >> 16, get4(second, WHITE_HERE), dy);
    add_row(distress_pull, second, get4(second, DISTRESS_HERE), dy);
    fear += get4(second, ROW_FEAR) * int(abs(dy) <= fear_radius);
    crowd += get4(second, ROW_CROWD) * int(abs(dy) <= support_radius);
}

void main() {
    fear = crowd = ivec4(0);
    red_pull = white_pull = distress_pull = Pull(ivec4(0), ivec4(0));
    uvec2 first_above = uvec2(0u), second_above = uvec2(0u);
    for (int y = -survey_reach(); y <= survey_reach(); y++) {
        uvec4 first = fetch_quad(rows, ivec2(0, y), 0u), second = fetch_quad(more_rows, ivec2(0, y), 0u);
        add_rows(uvec4(first_above, first.xy), uvec4(second_above, second.xy), 2 * y - 1);
        add_rows(first, second, 2 * y);
        first_above = first.zw;
        second_above = second.zw;
    }
    surveyed = uvec4(record(0), record(1), record(2), record(3));
}
