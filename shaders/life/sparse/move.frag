#version 330 core
// Copies pieces of one bit plane to other places in another.
// extra.xy leads from the texel that is drawn to its source, and extra.z is 1 for a piece that is to be blank.
#include "lib/piece.glsl"
#include "lib/bits.glsl"

uniform usampler2D source;
uniform bool inverted;  // between true cells and those that differ from a live background
out uvec4 drawn;

void main() {
    uvec4 tile = extra.z == 1 ? uvec4(0u) : texelFetch(source, ivec2(gl_FragCoord.xy) + extra.xy, 0);
    drawn = tile ^ (inverted ? ALL : 0u);
}
