// The body of every model's colour.frag. It draws the reduced texture that the screen is painted from:
// one texel for each square *block* of 2^level cells a side. Blocks are fixed to the grid and every cell
// counts, so nothing shimmers or vanishes as the camera moves.
#include "lib/bits.glsl"
#include "view/coverage.glsl"
#include "view/palette.glsl"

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
    sampled = block_colour(sum_inks(first, end), float((end.x - first.x) * (end.y - first.y)));
}
