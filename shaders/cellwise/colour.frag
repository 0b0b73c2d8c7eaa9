#version 330 core
// A model file's colours: by its own function, by the first field's states, or by that field along the palette.
// Variant: OWN=colour
// Variant: FROM_INKS=1
// Variant: STATES=1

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
#elif defined(STATES)
uniform uvec4 state_inks[64];  // a word each

vec4 ink_of(Cell me) {
    int state = int(first_field(me)) & 255;
    vec3 ink = unpacked(state_inks[state >> 2][state & 3]);
    bool is_ground = state == 0 && distance(ink, ink_empty) < 0.001;
    return is_ground ? vec4(0.0) : vec4(ink, 1.0);
}
#else
uniform vec2 ramp_ends;

vec4 ink_of(Cell me) {
    float along = clamp((first_field(me) - ramp_ends.x) / (ramp_ends.y - ramp_ends.x), 0.0, 1.0);
    vec3 ink = along < 0.5 ? mix(ink_low, ink_middle, 2.0 * along) : mix(ink_middle, ink_high, 2.0 * along - 1.0);
    return vec4(ink, 1.0) * min(1.0, 8.0 * along);  // the foot of the ramp fades into the ground
}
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
