// Claims, which settle every move, strike and rebuild. One pass plans them and the next acts on them.
//
// In a claim's word the priority sits above a rank that falls as the direction rises. So the largest word
// is the highest priority, and of equals the lower direction. No claim has rank 0.
#include "revolution/quads.glsl"

const Field NOTE = Field(0, 1u), RANK = Field(1, 15u), PRIORITY = Field(5, 0xffffu);

int claimed_direction(uint word) { return NO_DIRECTION - get(word, RANK); }

uint claim(bool claims, int direction, uint rolled) {
    return claims ? set((rolled >> 16) << PRIORITY.first, RANK, NO_DIRECTION - direction) : 0u;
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

uniform usampler2D plans;
Window claims;

void load_claims() { claims = load_window(plans, 0u); }

// The claim that a place accepts, or 0.
uint accepted(ivec2 p) {
    uint best = 0u;
    for (int d = 0; d < 8; d++) {
        uint word = at(claims, p - DIRECTIONS[d]);
        best = max(best, get(word, RANK) == NO_DIRECTION - d ? word : 0u);
    }
    return best;
}

bool taken(ivec2 p) { return accepted(p) != 0u; }

bool won(ivec2 p) {
    int direction = claimed_direction(at(claims, p));
    uint verdict = ~0u;
    for (int d = 0; d < 8; d++) {
        uint there = accepted(p + DIRECTIONS[d]);
        verdict = d == direction ? there : verdict;
    }
    return verdict == at(claims, p);
}

// The cell that has won this place, if it is taken.
uint winner(Window grid, ivec2 p) { return ahead(grid, p, opposite(claimed_direction(accepted(p))), EMPTY); }
