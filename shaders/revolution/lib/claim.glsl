// Claims, which settle every move, strike and rebuild. One pass plans them and the next acts on them.
//
// In a claim's word the priority sits above a rank that falls as the direction rises. So the largest word
// is the highest priority, and of equals the lower direction. No claim has rank 0.
#include "revolution/lib/quads.glsl"

const Field NOTE = Field(0, 1u), RANK = Field(1, 15u), PRIORITY = Field(5, 0xffffu);

int claimed_direction(uint word) { return NO_DIRECTION - get(word, RANK); }

uint claim(bool claims, int direction, uint rolled) {
    return claims ? set((rolled >> 16) << PRIORITY.shift, RANK, NO_DIRECTION - direction) : 0u;
}

// One of a set of directions, or NO_DIRECTION: of n, in order, number (rolled's top 16 bits) * n / 2^16.
int random_direction(uint members, uint rolled) {
    int count = 0, found = NO_DIRECTION;
    for (int d = 0; d < 8; d++) count += int((members >> d) & 1u);
    int skip = (int(rolled >> 16) * count) >> 16;
    for (int d = 0; d < 8; d++) {
        int member = int((members >> d) & 1u);
        found = member == 1 && skip == 0 ? d : found;
        skip -= member;
    }
    return found;
}
