// A core's word in an election: 0 if it does not stand, else its priority and what it means to do.
#include "revolution/quads.glsl"

const Field COST = Field(0, 255u), HEADING = Field(8, 7u), VOTES = Field(11, 0x1ffffu);
const Field WINDOW_PLACE = Field(11, 31u);  // overwrites some votes, once the election is over

uint stand(bool candidate, uint rolled, int heading, int cost) {
    return candidate ? set(set(((rolled >> 16) + 1u) << VOTES.first, HEADING, heading), COST, cost) : 0u;
}

uniform usampler2D chosen;
Window elected;

void load_elected() { elected = load_window(chosen, 0u); }

// Finds the elected core within 2 of `p`. There is at most one. `offset` is where `p` lies from it.
bool near_elected(ivec2 p, out uint ballot, out ivec2 offset) {
    ballot = 0u;
    for (int y = 0; y < 5; y++) {
        for (int x = 0; x < 5; x++) {
            uint word = at(elected, p + 2 - ivec2(x, y));
            ballot |= word == 0u ? 0u : set(word, WINDOW_PLACE, x + 5 * y) | 0x80000000u;
        }
    }
    int index = get(ballot, WINDOW_PLACE), row = (index * 13) >> 6;  // index / 5
    offset = ivec2(index - 5 * row, row) - 2;
    return ballot != 0u;
}
