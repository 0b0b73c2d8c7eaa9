// Isotropic and MAP rules: a rule that only counts, and a list of the arrangements that get the opposite fate.
#include "lib/bits.glsl"

// NW, N, NE, W, E, SW, S, SE, and the cell itself: bits 0 to 8 of an arrangement.
uvec4 around[9];

uvec4 matches(int arrangement, int bit) { return around[bit] ^ ~spread(uint(arrangement), bit); }

uvec4 arranged(int a) {
    return (matches(a, 0) & matches(a, 1) & matches(a, 2)) & (matches(a, 3) & matches(a, 8) & matches(a, 4))
         & (matches(a, 5) & matches(a, 6) & matches(a, 7));
}

uniform ivec4 exceptions[64];  // four to an entry
uniform int exception_count;

uvec4 exceptional(uvec4 above, uvec4 alive, uvec4 below) {
    around = uvec4[9](above << 1, above, above >> 1, alive << 1, alive >> 1, below << 1, below, below >> 1, alive);
#if defined(HEXAGONAL) || defined(VON_NEUMANN)
    around[2] = around[5] = uvec4(0u);
#endif
#ifdef VON_NEUMANN
    around[0] = around[7] = uvec4(0u);
#endif
#ifdef DIAGRAM  // the list as a decision diagram, from diagram.py
    DIAGRAM
#else
    uvec4 found = uvec4(0u);
    for (int i = 0; i < exception_count; i++) found |= arranged(exceptions[i >> 2][i & 3]);
    return found;
#endif
}
