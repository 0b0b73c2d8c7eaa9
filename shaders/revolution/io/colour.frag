#version 330 core
// Revolution's colours, or those of one field, and the highlight of a single phase.
// Variant: CARRIED=ENERGY CARRIER=RED
// Variant: SURVEYED=CROWD LESS=1 CARRIER=WHITE
#include "view/sample.glsl"
#include "view/scale.glsl"
#include "revolution/lib/cell.glsl"

uniform usampler2D cells, flags, red_status, survey;
uniform vec3 ink_strong, ink_weak, ink_bright, ink_dim, ink_neutral, ink_flash, ink_trail;
uniform vec2 scale_ends;
uniform bool flash;      // show the last step's eliminations
uniform bool highlight;  // fade all that the last phase left alone

vec4 ink_of(uint cell, uint flag_word, uint status, uint surveyed) {
    vec3 red = get(status, LEGITIMATE) == 1 ? ink_strong : ink_weak;
    vec3 white = get(surveyed, BOLD) == 1 ? ink_bright : ink_dim;
    vec4 ink = is(cell, EMPTY) ? vec4(0.0) : vec4(is(cell, RED) ? red : is(cell, WHITE) ? white : ink_neutral, 1.0);

#if defined(CARRIED)
    ink = is(cell, CARRIER) ? along_scale(0, float(get(cell, CARRIED)), scale_ends) : 0.25 * ink;
#elif defined(SURVEYED)
    if (is(cell, CARRIER) || is(cell, EMPTY)) ink = along_scale(0, float(get(surveyed, SURVEYED) - LESS), scale_ends);
#else
    if (flash && (flag_word & (FALLEN | OVERTHROWN)) != 0u) ink = mix(ink, vec4(ink_flash, 1.0), is(cell, EMPTY) ? 0.9 : 0.45);
#endif
    if (highlight) {
        if ((flag_word & KIND_CHANGED) == 0u) ink *= (flag_word & FIELDS_CHANGED) != 0u ? 0.55 : 0.25;
        else if (is(cell, EMPTY)) ink = vec4((flag_word & EVENT_NOTED) != 0u ? ink_flash : ink_trail, 1.0) * 0.55;
        bool on_its_victim = (flag_word & (EVENT_NOTED | TRAMPLED | COLLAPSED | REBUILT)) == (EVENT_NOTED | TRAMPLED);
        if (on_its_victim && is(cell, RED)) ink = mix(ink, vec4(ink_flash, 1.0), 0.6);
    }
    return ink;
}

vec4 sum_inks(ivec2 first, ivec2 end) {
    vec4 sum = vec4(0.0);
    for (int y = first.y >> 1; 2 * y < end.y; y++) {
        for (int x = first.x >> 1; 2 * x < end.x; x++) {
            ivec2 quad = ivec2(x, y);
            uvec4 cell = texelFetch(cells, quad, 0), flag_word = texelFetch(flags, quad, 0);
            uvec4 status = texelFetch(red_status, quad, 0), surveyed = texelFetch(survey, quad, 0);
            for (int i = 0; i < 4; i++) {
                ivec2 place = 2 * quad + ivec2(i & 1, i >> 1);
                if (place == clamp(place, first, end - 1)) sum += ink_of(cell[i], flag_word[i], status[i], surveyed[i]);
            }
        }
    }
    return sum;
}
