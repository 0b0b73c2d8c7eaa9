// A model's cells, as the textures hold them.

#include "lib/bits.glsl"

uniform vec2 cell_size;  // as a share of the grid's

// The textures repeat, which wraps a place sooner than any arithmetic could. It is exact up to a million cells out.
uvec4 texel_at(usampler2D layer, ivec2 p) { return textureLod(layer, (vec2(p) + 0.5) * cell_size, 0.0); }

// By its bits, as a driver may take it for granted that isnan is false.
bool is_finite(float value) { return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u; }

#include "cellwise/cell.glsl"
