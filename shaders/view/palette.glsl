// The colours of the current palette, from src/ferment/view/palette.py. A model declares its own beside them.

uniform vec3 ink_empty, ink_outside, ink_lines, ink_seam;
uniform vec3 ink_high, ink_middle, ink_low;  // a ramp, from what stands out most to what is nearly gone
