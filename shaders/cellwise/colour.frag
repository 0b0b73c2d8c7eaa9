#version 330 core
// A cell model's colours: by its own function, by the first field's states, or by that field along the palette.
// Variant: OWN=1
// Variant: STATES=1

#include "view/sample.glsl"
#include "cellwise/given.glsl"

#ifdef OWN
vec3 colour(Cell me);

vec4 ink_of(Cell me) { return vec4(clamp(colour(me), 0.0, 1.0), 1.0); }
#elif defined(STATES)
uniform uvec4 state_inks[64];  // a word each

vec4 ink_of(Cell me) {
    int state = int(first_field(me));
    uvec3 channels = (uvec3(state_inks[state >> 2][state & 3]) >> uvec3(0, 8, 16)) & 255u;
    return state == 0 ? vec4(0.0) : vec4(vec3(channels) / 255.0, 1.0);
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
    for (place.y = first.y; place.y < end.y; place.y++) {
        for (place.x = first.x; place.x < end.x; place.x++) sum += ink_of(fetch_cell(place, true));
    }
    return sum;
}

#ifdef OWN
#include "cellwise/names.glsl"
#include "cellwise/code.glsl"
#endif
