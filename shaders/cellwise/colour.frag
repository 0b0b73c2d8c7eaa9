#version 330 core
// A model file's colours: by its own function, or by one field. STATE, AMOUNT and CHANNELS are of the cell `me`.
// Variant: OWN=colour
// Variant: FROM_INKS=1
// Variant: STATE=me.state STATE_ROW=0
// Variant: CHANNELS=vec3(me.state)

#include "view/sample.glsl"
#include "cellwise/given.glsl"

uniform vec3 ink_invalid;

vec3 unpacked(uint ink) { return vec3((uvec3(ink) >> uvec3(0, 8, 16)) & 255u) / 255.0; }

#ifdef OWN
vec3 OWN(Cell me);

vec4 ink_of(Cell me) {
    background = ink_empty;
    vec3 ink = OWN(me);
    return vec4(is_finite(ink.r + ink.g + ink.b) ? clamp(ink, 0.0, 1.0) : ink_invalid, 1.0);
}
#elif defined(FROM_INKS)
uniform usampler2D inks;  // from inks.frag

vec4 ink_of(Cell me) { return vec4(unpacked(texelFetch(inks, place, 0).x), 1.0); }
#elif defined(STATE)
vec4 ink_of(Cell me) { return table_entry(STATE_ROW, STATE); }
#elif defined(CHANNELS)
vec4 ink_of(Cell me) { return vec4(clamp(CHANNELS, 0.0, 1.0), 1.0); }
#else
#ifndef AMOUNT
#define AMOUNT float(me.state)
#endif
uniform vec2 scale_ends;

vec4 ink_of(Cell me) { return is_finite(AMOUNT) ? along_scale(0, AMOUNT, scale_ends) : vec4(ink_invalid, 1.0); }
#endif

vec4 sum_inks(ivec2 first, ivec2 end) {
    vec4 sum = vec4(0.0);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            go_to(ivec2(x, y));
            Words words = fetch_words(place, true);
            Cell me = as_cell(words);
            sum += is_valid(me) && cut_in(words) == 0u ? ink_of(me) : vec4(ink_invalid, 1.0);
        }
    }
    return sum;
}

#ifdef OWN
#include "cellwise/names.glsl"
#include "cellwise/code.glsl"
#endif
