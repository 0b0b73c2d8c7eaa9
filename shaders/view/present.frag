#version 330 core
// Paints the screen from the reduced texture: cells, grid lines, and the edges of the grid.
//
// Positions are in blocks, as an integer origin plus 16 binary places. Camera.cell_at does the same
// integer sums, which is why a click lands on exactly the cell that is drawn under it.
// Variant: GLOW=1
// Variant: HEXAGONS=1
// Variant: SMOOTH=1
#include "lib/bits.glsl"
#include "view/palette.glsl"

uniform sampler2D samples;
uniform ivec2 first_block, block_count;  // what `samples` holds
uniform int sample_level;  // differs from `level` only while a huge grid is being sampled afresh
uniform ivec2 top_left;  // the view's first pixel in the framebuffer
uniform ivec2 view_size;
uniform ivec2 origin, fraction;
uniform int pixel_step;  // blocks per pixel
uniform ivec2 row_step;  // and per row of pixels, which for hexagons is aslant
uniform int level;
uniform ivec2 grid_size;
uniform bool wraps;
uniform bvec2 endless;
uniform bool outside_lit;  // under B0, the endless space beyond the grid may be alive
uniform float repeat_fade;  // how far a torus's repeats are hidden
uniform bool blend_edges;  // whether a pixel that two cells share takes a part of each
out vec4 colour;

const float ONE = 65536.0;
#ifndef SMOOTH
#define SMOOTH 0  // 1 if cells blend into each other even close up, and have no lines between them
#endif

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

// From a cell's middle toward its hexagon's three pairs of sides, where each is 1.
ivec3 toward_sides(ivec2 offset) { return ivec3(2 * offset.x - offset.y, 2 * offset.y - offset.x, offset.x + offset.y); }

// A slanted cell's two sharp corners belong to its neighbours' hexagons.
ivec2 hexagon_step(ivec2 offset) {
    ivec2 toward = toward_sides(offset).xy, far = abs(toward);
    if (max(far.x, far.y) <= 0x10000) return ivec2(0);
    return sign(toward) * (far.x > far.y ? ivec2(1, 0) : ivec2(0, 1));
}

void main() {
    ivec2 pixel = ivec2(int(gl_FragCoord.x) - top_left.x, top_left.y - int(gl_FragCoord.y));
    ivec2 fine = fraction + ivec2(pixel.x * pixel_step, 0) + pixel.y * row_step;
    ivec2 cell = origin + (fine >> (16 - level));
    float zoom = ONE / float(pixel_step << level);
#ifdef HEXAGONS
    ivec2 offset = (fine & 0xffff) - 0x8000;
    ivec2 aside = level == 0 ? hexagon_step(offset) : ivec2(0);
    cell += aside;
    offset -= aside * 0x10000;
#endif

    vec2 periods = floor((vec2(cell) + 0.5) / vec2(grid_size));
    bool inside = wraps || periods == vec2(0.0);
    if (wraps) cell -= ivec2(periods) * grid_size;

    // Close up a pixel shows one cell. Far out it blends the nearest blocks.
    ivec2 texel = (cell >> sample_level) - first_block;
    texel += (texel >> 31) & (((grid_size - 1) >> sample_level) + 1);
    ivec2 within = ((cell << (16 - level)) | (fine & (0xffff >> level))) & 0xffff;
    vec2 in_cell = vec2(fine & (0xffff >> level)) / float(0x10000 >> level);
#ifdef HEXAGONS
    in_cell -= vec2(aside);
#endif
    vec2 place = vec2(texel) + (vec2(cell & ((1 << sample_level) - 1)) + in_cell) / float(1 << sample_level);
    // The share of this pixel that lies in the next cell, or as a negative one in the cell before.
    vec2 overlap = max(0.5 - (1.0 - in_cell) * zoom, 0.0) - max(0.5 - in_cell * zoom, 0.0);
    vec2 sharp = vec2(texel) + 0.5 + (blend_edges ? overlap : vec2(0.0));
    vec4 ink = read(samples, sample_level == 0 && SMOOTH == 0 ? sharp : place, 1);
    float solid = ink.a;
#ifdef GLOW
    ink += read(glow, place, glow_shrink) * GLOW_STRENGTH * (1.0 - solid);
#endif
    if (any(greaterThanEqual(texel, block_count))) ink = vec4(0.0);
    if (!inside) ink = vec4(ink_high, 1.0) * float(outside_lit);
    vec3 shade = ink.rgb + ink_empty * (1.0 - ink.a);

    bvec2 on_line = lessThan(within, ivec2(pixel_step, row_step.y));
    float lined = float(any(on_line));
#ifdef HEXAGONS
    ivec3 far = abs(toward_sides(offset));
    float pixels_from_side = 0.5 * zoom * (1.0 - float(max(max(far.x, far.y), far.z)) / ONE);
    lined = 1.0 - smoothstep(0.2, 1.1, pixels_from_side);
    if (level == 0) on_line = bvec2(ivec2(lessThan(toward_sides(offset).xy, ivec2(0))) * int(lined > 0.5 && offset.x + offset.y < 0));
#endif
    vec3 line = mix(ink_lines, ink_empty, inside ? solid : 0.0);
    if (SMOOTH == 0) shade = mix(shade, line, 0.8 * lined * smoothstep(4.0, 10.0, zoom));

    if (wraps) {
        // A torus repeats. The repeats are faint, and a thin line shows the seam.
        vec2 away = vec2(pixel) + 0.5 - 0.5 * vec2(view_size);
        away = (vec2(away.x, 0.0) + away.y * vec2(row_step) / float(pixel_step)) / zoom;
#ifdef HEXAGONS
        if (level == 0) away -= vec2(offset) / ONE;  // so that no hexagon is cut in two
#endif
        vec2 shown = max(vec2(grid_size), 1.01 / zoom);  // at least a pixel, however thin the grid
        // With the repeats hidden, a seam at the edge of what is shown would only be a frame on two sides.
        bvec2 divides = repeat_fade < 1.0 ? bvec2(true) : lessThan(abs(away), 0.5 * shown - 1.5 / zoom);
        if (any(equal(ivec2(on_line) * ivec2(equal(cell >> level, ivec2(0))) * ivec2(divides), ivec2(1))))
            shade = mix(shade, ink_seam, 0.35);
        if (any(greaterThan(abs(away), 0.5 * shown))) shade = mix(shade, ink_outside, repeat_fade);
    }
    bool walled_off = !wraps && periods * vec2(not(endless)) != vec2(0.0);
    colour = vec4(walled_off ? ink_outside : shade, 1.0);
}
