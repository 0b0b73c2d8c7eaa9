#version 330 core
// Paints the screen from the reduced texture: cells, grid lines, and the edges of the grid.
//
// Positions are in blocks, as an integer origin plus 16 binary places. Camera.cell_at does the same
// integer sums, which is why a click lands on exactly the cell that is drawn under it.
#include "lib/bits.glsl"
#include "view/palette.glsl"

uniform sampler2D samples;
uniform ivec2 first_block, block_count;  // what `samples` holds
uniform ivec2 top_left;  // the view's first pixel in the framebuffer
uniform ivec2 view_size;
uniform ivec2 origin, fraction;
uniform int pixel_step;  // blocks per pixel
uniform int level;
uniform ivec2 grid_size;
uniform bool wraps, endless;
uniform bool outside_lit;  // under B0, the endless space beyond the grid may be alive
out vec4 colour;

const float ONE = 65536.0;

void main() {
    ivec2 pixel = ivec2(int(gl_FragCoord.x) - top_left.x, top_left.y - int(gl_FragCoord.y));
    ivec2 fine = fraction + pixel * pixel_step;
    ivec2 cell = origin + (fine >> (16 - level));
    float zoom = ONE / float(pixel_step << level);

    vec2 periods = floor((vec2(cell) + 0.5) / vec2(grid_size));
    bool inside = wraps || periods == vec2(0.0);
    if (wraps) cell -= ivec2(periods) * grid_size;

    // Close up a pixel shows one cell. Far out it blends the nearest blocks.
    ivec2 texel = (cell >> level) - first_block;
    texel += (texel >> 31) & (((grid_size - 1) >> level) + 1);
    ivec2 within = ((cell << (16 - level)) | (fine & (0xffff >> level))) & 0xffff;
    vec2 place = vec2(texel) + (level == 0 ? vec2(0.5) : vec2(within) / ONE);
    place = clamp(place, vec2(0.5), vec2(block_count) - 0.5);
    vec4 ink = textureLod(samples, place / vec2(textureSize(samples, 0)), 0.0);
    if (!inside) ink = vec4(ink_live, 1.0) * float(outside_lit);
    vec3 shade = ink.rgb + ink_empty * (1.0 - ink.a);

    bvec2 on_line = lessThan(within, ivec2(pixel_step));
    if (any(on_line)) {
        vec3 line = mix(ink_lines, ink_empty, ink.a);
        shade = mix(shade, line, 0.8 * smoothstep(4.0, 10.0, zoom));
    }

    if (wraps) {
        // A torus repeats. The repeats are faint, and a thin line marks the seam.
        vec2 from_centre = abs(vec2(pixel) + 0.5 - 0.5 * vec2(view_size)) / zoom;
        if (any(equal(ivec2(on_line) * ivec2(equal(cell >> level, ivec2(0))), ivec2(1))))
            shade = mix(shade, ink_dim, 0.35);
        if (any(greaterThan(from_centre, 0.5 * vec2(grid_size)))) shade = mix(shade, ink_outside, 0.85);
    }
    colour = vec4(inside || endless ? shade : ink_outside, 1.0);
}
