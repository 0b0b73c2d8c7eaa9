// A *ballot* is a core's word in an election: 0 if it is no candidate, else its priority and what it means to do.
#include "revolution/lib/quads.glsl"

const Field COST = Field(0, 255u), HEADING = Field(8, 7u), VOTES = Field(11, 0x1ffffu);
const Field CORE_OFFSET = Field(11, 31u);  // overwrites some votes, once the election is over

uint ballot_of(bool candidate, uint rolled, int heading, int cost) {
    return candidate ? set(set(((rolled >> 16) + 1u) << VOTES.shift, HEADING, heading), COST, cost) : 0u;
}
