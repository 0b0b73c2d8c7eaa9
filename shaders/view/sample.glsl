// The body of every model's colour.frag. It draws the reduced texture that the screen is painted from:
// one texel for each square *block* of 2^level cells a side. Blocks are fixed to the grid and every cell
// counts, so nothing shimmers or vanishes as the camera moves.
#include "lib/bits.glsl"
#include "view/palette.glsl"

uniform int level;
uniform ivec2 first_block;
uniform ivec2 sampled_size;  // the grid's, in cells
out vec4 sampled;            // colour times coverage, and coverage

// The model supplies this: over the cells from `first` up to `end`, the sum of (colour, 1) * weight,
// where an empty cell weighs 0 and a full one 1.
vec4 sum_inks(ivec2 first, ivec2 end);

void main() {
    ivec2 blocks = ((sampled_size - 1) >> level) + 1;
    ivec2 first = ((first_block + ivec2(gl_FragCoord.xy)) % blocks) << level;
    ivec2 end = min(first + (1 << level), sampled_size);
    vec4 sum = sum_inks(first, end);
    float density = sum.a / float((end.x - first.x) * (end.y - first.y));
    // Any life at all is clearly visible, and the rest of the range shows how much.
    float coverage = level == 0 ? density : mix(0.3, 1.0, min(1.0, 1.25 * sqrt(density)));
    sampled = sum.a > 0.0 ? vec4(sum.rgb / sum.a, 1.0) * coverage : vec4(0.0);
}
