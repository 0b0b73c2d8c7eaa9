#version 330 core
// Counts the bold WHITE, by the survey of the cells as they stand.
#include "lib/fold.glsl"
#include "revolution/lib/cell.glsl"

uniform usampler2D red_status, survey;
uniform ivec2 grid_size;

uvec4[1] value_at(ivec2 quad) {
    uvec4 statuses = texelFetch(red_status, quad, 0), surveyed = texelFetch(survey, quad, 0);
    uint bold = 0u;
    for (int i = 0; i < 4; i++) {
        bool on_grid = all(lessThan(2 * quad + ivec2(i & 1, i >> 1), grid_size));
        bold += uint(on_grid && is(statuses[i], WHITE) && get(surveyed[i], BOLD) == 1);
    }
    return uvec4[1](uvec4(bold, 0u, 0u, 0u));
}
