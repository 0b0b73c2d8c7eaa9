// `convolve` is worked out for all cells before the code that asks for it runs, in three draws:
//
//   pack.frag    puts one field in rows of four cells to a texel, with a halo, so that no later draw meets an edge
//   sum.frag     weighs the cells around a *block* of 4 x ROWS cells in each invocation, and draws a layer for each row
//   gather.frag  joins those layers into one texture, which result.glsl reads
//
// In each texture the components of a vector lie side by side.
// src/ferment/models/cellwise/gpu/convolution.py makes the draws.

const int ROWS = 8;

uniform int blocks_across;  // the texels of one component, without the halo
uniform int padded_across;  // and with it
