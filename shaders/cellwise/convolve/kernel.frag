#version 330 core
// A kernel's weight at each offset, and the line of any loop that was cut off.

#include "cellwise/given.glsl"

#ifndef KERNEL
#define KERNEL length
#endif

uniform int kernel_radius;
out uvec4 drawn;

#include "cellwise/names.glsl"
#include "cellwise/code.glsl"

void main() {
    zero_globals();
    float weight = KERNEL(vec2(ivec2(gl_FragCoord.xy) - kernel_radius));
    drawn = uvec4(floatBitsToUint(weight), loop_cut(), 0u, 0u);
}
