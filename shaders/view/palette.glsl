// The colours of the current palette, from src/ferment/view/palette.py.

uniform vec3 ink_empty, ink_outside, ink_lines;
uniform vec3 ink_live, ink_fading, ink_faded;
uniform vec3 ink_strong, ink_weak, ink_bright, ink_dim, ink_neutral, ink_flash;
