// A set of places as bits, so that one fetch shows a quad all that it can see of two rows.
//
// A texel serves eight quads side by side. Its .xy are their two rows, with eight more places at each end, and
// its .zw are the same mirrored. There are SIGHT_QUADS more rows of texels above the grid, and below it.
#include "lib/bits.glsl"
#include "revolution/lib/quads.glsl"

const int SIGHT_QUADS = 4;

#ifdef SIGHT  // for a large grid the radii are compiled in, and the loops unroll
#define sight SIGHT
#define fear_radius FEAR_RADIUS
#define support_radius SUPPORT_RADIUS
#endif

// The two rows that lie `down` quads below this one. Its own columns are bits 8 and 9.
uvec4 rows_of(usampler2D members, int down) {
    ivec2 quad = this_quad();
    int shift = 2 * (quad.x & 7);
    return texelFetch(members, ivec2(quad.x >> 3, quad.y + SIGHT_QUADS + down), 0) >> ivec2(shift, 14 - shift).xxyy;
}

int in_quads(int radius) { return (radius + 1) / 2; }

// The members within `radius` of each of the quad's places.
ivec4 count_within(usampler2D members, int radius) {
    uvec4 columns = uvec4(low_bits(2 * radius + 1) << (8 - radius)) << uvec4(0, 1, 0, 1);
    ivec4 count = ivec4(0);
    for (int down = -in_quads(radius); down <= in_quads(radius); down++) {
        ivec4 found = ivec4(count_each(rows_of(members, down).xxyy & columns));
        ivec3 seen = ivec3(lessThanEqual(abs(2 * down + ivec3(-1, 0, 1)), ivec3(radius)));
        count += (found.xyxy & -seen.yyxx) + (found.zwzw & -seen.zzyy);
    }
    return count;
}
