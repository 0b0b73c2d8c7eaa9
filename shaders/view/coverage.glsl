// How strongly a block of cells shows.

uniform int level;  // a block is 2^level cells a side

// Colour times coverage, and coverage, from the sum of the inks of so many cells.
vec4 block_colour(vec4 sum, float cells) {
    float density = sum.a / cells;
    // Any life at all is clearly visible, and the rest of the range shows how much. From very far, where a whole
    // pattern is one pixel, that has to be brighter.
    float least = clamp(0.3 + 0.15 * float(level - 10), 0.3, 0.9);
    float coverage = level == 0 ? density : mix(least, 1.0, min(1.0, 1.25 * sqrt(density)));
    return sum.a > 0.0 ? vec4(sum.rgb / sum.a, 1.0) * coverage : vec4(0.0);
}
