#version 330 core
// Paints the screen from the reduced texture: cells, grid lines, and the edges of the grid.
//
// Positions are in blocks, as an integer origin plus 16 binary places. Camera.cell_at does the same
// integer sums, which is why a click lands on exactly the cell that is drawn under it.
// Variant: GLOW=1
#include "lib/bits.glsl"
#include "view/palette.glsl"

uniform sampler2D samples;
uniform ivec2 first_block, block_count;  // what `samples` holds
uniform int sample_level;  // differs from `level` only while a huge grid is being sampled afresh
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

#ifdef GLOW
uniform sampler2D glow;
uniform int glow_shrink;
const float GLOW_STRENGTH = 0.42;
#endif

// `place` is in blocks, and `shrink` of them go to a texel.
vec4 read(sampler2D image, vec2 place, int shrink) {
    vec2 count = ceil(vec2(block_count) / float(shrink));
    return textureLod(image, clamp(place / float(shrink), vec2(0.5), count - 0.5) / vec2(textureSize(image, 0)), 0.0);
}

void main() {
    ivec2 pixel = ivec2(int(gl_FragCoord.x) - top_left.x, top_left.y - int(gl_FragCoord.y));
    ivec2 fine = fraction + pixel * pixel_step;
    ivec2 cell = origin + (fine >> (16 - level));
    float zoom = ONE / float(pixel_step << level);

    vec2 periods = floor((vec2(cell) + 0.5) / vec2(grid_size));
    bool inside = wraps || periods == vec2(0.0);
    if (wraps) cell -= ivec2(periods) * grid_size;

    // Close up a pixel shows one cell. Far out it blends the nearest blocks.
    ivec2 texel = (cell >> sample_level) - first_block;
    texel += (texel >> 31) & (((grid_size - 1) >> sample_level) + 1);
    ivec2 within = ((cell << (16 - level)) | (fine & (0xffff >> level))) & 0xffff;
    vec2 in_cell = vec2(fine & (0xffff >> level)) / float(0x10000 >> level);
    vec2 place = vec2(texel) + (vec2(cell & ((1 << sample_level) - 1)) + in_cell) / float(1 << sample_level);
    vec4 ink = read(samples, sample_level == 0 ? vec2(texel) + 0.5 : place, 1);
    float solid = ink.a;
#ifdef GLOW
    ink += read(glow, place, glow_shrink) * GLOW_STRENGTH * (1.0 - solid);
#endif
    if (any(greaterThanEqual(texel, block_count))) ink = vec4(0.0);
    if (!inside) ink = vec4(ink_high, 1.0) * float(outside_lit);
    vec3 shade = ink.rgb + ink_empty * (1.0 - ink.a);

    bvec2 on_line = lessThan(within, ivec2(pixel_step));
    if (any(on_line)) {
        vec3 line = mix(ink_lines, ink_empty, inside ? solid : 0.0);
        shade = mix(shade, line, 0.8 * smoothstep(4.0, 10.0, zoom));
    }

    if (wraps) {
        // A torus repeats. The repeats are faint, and a thin line marks the seam.
        vec2 from_centre = abs(vec2(pixel) + 0.5 - 0.5 * vec2(view_size)) / zoom;
        if (any(equal(ivec2(on_line) * ivec2(equal(cell >> level, ivec2(0))), ivec2(1))))
            shade = mix(shade, ink_seam, 0.35);
        if (any(greaterThan(from_centre, 0.5 * vec2(grid_size)))) shade = mix(shade, ink_outside, 0.85);
    }
    colour = vec4(inside || endless ? shade : ink_outside, 1.0);
}
