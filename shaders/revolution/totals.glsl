// Sums the counts. Each group of 16 x 16 parts becomes four texels side by side, of four counts each.

uniform usampler2D parts;
uniform ivec2 part_count;
uniform bool first_level;  // the parts are tallies, and not the groups of an earlier level

uvec4 sum_group(ivec2 group, int texel) {
    uvec4 sum = uvec4(0u);
    ivec2 first = 16 * group, end = min(first + 16, part_count);
    for (int y = first.y; y < end.y; y++) {
        for (int x = first.x; x < end.x; x++) {
            uvec4 part = texelFetch(parts, ivec2(first_level ? x : 4 * x + texel, y), 0);
            sum += first_level ? (uvec4(part[texel]) >> uvec4(0, 8, 16, 24)) & 255u : part;
        }
    }
    return sum;
}
