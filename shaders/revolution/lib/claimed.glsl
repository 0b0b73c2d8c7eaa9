// For a pass that acts on the claims in `plans`.

#include "revolution/lib/claim.glsl"

uniform usampler2D plans;
Nearby claims;

void load_claims() { claims = load_nearby(plans, 0u); }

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
uint winner(Nearby grid, ivec2 p) { return ahead(grid, p, opposite(claimed_direction(accepted(p))), EMPTY); }
