// For a pass that acts on the ballots that won, in `chosen`.

#include "revolution/lib/ballot.glsl"

uniform usampler2D chosen;
Nearby elected;

void load_elected() { elected = load_nearby(chosen, 0u); }

// Finds the elected core within 2 of `p`. There is at most one. `offset` is where `p` lies from it.
bool near_elected(ivec2 p, out uint ballot, out ivec2 offset) {
    ballot = 0u;
    for (int y = 0; y < 5; y++) {
        for (int x = 0; x < 5; x++) {
            uint word = at(elected, p + 2 - ivec2(x, y));
            ballot |= word == 0u ? 0u : set(word, CORE_OFFSET, x + 5 * y) | 0x80000000u;
        }
    }
    int index = get(ballot, CORE_OFFSET), row = (index * 13) >> 6;  // index / 5
    offset = ivec2(index - 5 * row, row) - 2;
    return ballot != 0u;
}
